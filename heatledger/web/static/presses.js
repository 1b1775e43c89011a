// A list of presses, each with what became of it.

import { parse } from "./live.js";

const STATES = {
  waiting: "Waiting…",
  recorded: "Recorded",
  answered: "Answered",
  held: "Not recorded",
  refused: "Refused",
  unsure: "Not confirmed",
};

const element = (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent });

const rows = new WeakMap();

// A row is made anew only when its press has changed, so that a button does not vanish under a finger.
function rowOf(press, actions) {
  const look = JSON.stringify([press.state, press.problem, press.tried]);
  if (rows.get(press)?.look === look) return rows.get(press).row;
  const row = element("li", `press ${press.state}`);
  const buttons = element("span", "buttons");
  for (const [label, act] of Object.entries(actions)) {
    buttons.append(Object.assign(element("button", "quiet", label), { onclick: () => act(press) }));
  }
  row.append(element("span", "state", STATES[press.state]), element("code", "", press.text));
  if (press.state === "recorded") row.append(...parse(press.html).body.children);
  const byKey = press.state === "held" && press.what.typed ? " Type y to go ahead." : "";
  if (press.problem) row.append(element("p", "problem", press.problem + byKey));
  row.append(buttons);
  rows.set(press, { look, row });
  return row;
}

// `actionsOf` gives what can be done with a press, by the label of its button.
export function showPresses(list, presses, actionsOf) {
  const wanted = presses.map((press) => rowOf(press, actionsOf(press)));
  for (const row of [...list.children]) if (!wanted.includes(row)) row.remove();
  wanted.forEach((row, index) => {
    if (list.children[index] === row) return;
    list.insertBefore(row, list.children[index] ?? null);
    list.scrollTop = row.offsetTop;
  });
}
