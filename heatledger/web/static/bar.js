// The command bar: history on the arrow keys, and completion on Tab.

import { seen } from "./board.js";
import { latestOnly, request } from "./requests.js";
import { complain, send } from "./sheet.js";

const input = document.getElementById("line");
const list = document.getElementById("completions");

const history = [];
let back = 0;
let offered = { line: "", completions: [] };
let chosen = 0;
let sending = Promise.resolve();

const complete = latestOnly(async () => {
  const line = input.value;
  const completions = line ? await request("complete", { line }).then((answer) => answer.json(), () => []) : [];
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

input.addEventListener("input", complete);
input.addEventListener("blur", dismiss);
input.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.key === "Escape") return dismiss();
  if (event.key === "Tab" && !event.shiftKey && !list.hidden) accept(chosen);
  else if (step && !list.hidden) choose(chosen + step);
  else if (step) {
    back = Math.min(Math.max(back - step, 0), history.length);
    input.value = history[history.length - back] ?? "";
  } else return;
  event.preventDefault();
});

input.form.addEventListener("submit", (event) => {
  event.preventDefault();
  const line = input.value;
  input.value = "";
  dismiss();
  if (history.at(-1) !== line) history.push(line);
  back = 0;
  // A line typed before the last one is answered waits its turn.
  sending = sending
    .then(() => send({ line, seen: seen() }))
    .catch((error) => {
      input.value ||= line;
      complain(error);
    });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input:not([type=range]), textarea, select, dialog[open]")) {
    event.preventDefault();
    input.focus();
  }
});
