// The command bar: history on the arrow keys, and completion on Tab.

import { confirmLatest, dismissAll, send } from "./outbox.js";
import { latestOnly, request } from "./requests.js";
import { closeAnswer } from "./sheet.js";

const input = document.getElementById("line");
const list = document.getElementById("completions");

const history = [];
let back = 0;
let halfTyped = "";
let offered = { line: "", completions: [] };
let chosen = 0;

const complete = latestOnly(async () => {
  const line = input.value;
  const completions = line ? await request("complete", { line }).then(({ text }) => JSON.parse(text), () => []) : [];
  offered = { line, completions };
  choose(0);
});

function choose(index) {
  const current = offered.line === input.value && document.activeElement === input;
  const completions = current ? offered.completions : [];
  chosen = (index + completions.length) % completions.length;
  list.replaceChildren(
    ...completions.map(({ word, help }, each) => {
      const item = Object.assign(document.createElement("li"), { id: `completion-${each}`, role: "option" });
      item.ariaSelected = each === chosen;
      item.append(word, Object.assign(document.createElement("small"), { textContent: help }));
      item.addEventListener("mousedown", (event) => {
        event.preventDefault();
        accept(each);
      });
      return item;
    }),
  );
  list.hidden = !completions.length;
  list.children[chosen]?.scrollIntoView({ block: "nearest" });
  input.ariaExpanded = !list.hidden;
  input.setAttribute("aria-activedescendant", list.hidden ? "" : `completion-${chosen}`);
}

function accept(index) {
  if (offered.line === input.value) input.value = offered.completions[index].line;
  complete();
}

function dismiss() {
  offered = { line: "", completions: [] };
  choose(0);
}

// What is being typed waits below the latest line.
function recall(linesBack) {
  if (linesBack === back) return;
  if (!back) halfTyped = input.value;
  back = linesBack;
  input.value = back ? history.at(-back) : halfTyped;
}

function remember(line) {
  if (line && history.at(-1) !== line) history.push(line);
  back = 0;
}

export function putInBar(line) {
  remember(input.value);
  input.value = line;
  input.focus();
}

input.addEventListener("input", complete);
input.addEventListener("blur", dismiss);
input.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.key === "Escape") return list.hidden ? closeAnswer() || dismissAll() : dismiss();
  if (event.key === "Tab" && !event.shiftKey && !list.hidden) accept(chosen);
  else if (step && !list.hidden) choose(chosen + step);
  else if (step) recall(Math.min(Math.max(back - step, 0), history.length));
  else return;
  event.preventDefault();
});

input.form.addEventListener("submit", (event) => {
  event.preventDefault();
  const line = input.value;
  input.value = "";
  dismiss();
  if (/^\s*y(es)?\s*$/i.test(line) && confirmLatest()) return;
  remember(line);
  closeAnswer();
  send({ line, typed: true }, { text: line });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input:not([type=range]), textarea, select, dialog:modal")) {
    event.preventDefault();
    input.focus();
  }
});
