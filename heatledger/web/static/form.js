// A command's form. The server says which dice it rolls, its odds and what is wrong with it.

import { parse } from "./live.js";
import { latestOnly, request } from "./requests.js";
import { complain, openSheet, send } from "./sheet.js";

export async function openForm(words, entered) {
  const response = await request("form", { words, entered });
  const form = openSheet(await response.text()).querySelector("form");
  let sendings = 0;
  let busy = false;

  const update = latestOnly(async () => {
    const before = sendings;
    const forecast = await request("forecast", contents(form)).then((answer) => answer.json(), complain);
    if (forecast) show(form, forecast, sendings === before);
  });
  form.addEventListener("input", update);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.matches("textarea, select")) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  form.querySelector("[data-unfold]")?.addEventListener("click", ({ target }) => {
    target.ariaExpanded = form.classList.toggle("unfolded");
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    sendings += 1;
    try {
      await send({ ...contents(form), seen: form.dataset.seen });
    } catch (error) {
      await update();
      if (error.version) form.dataset.seen = error.version;
      complain(error);
    } finally {
      busy = false;
    }
  });

  const first = JSON.parse(form.dataset.forecast);
  show(form, first, true);
  (firstToFill(form, first.wanted) ?? form.querySelector("button.primary")).focus();
}

function contents(form) {
  const data = new FormData(form);
  const entered = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
  return { words: form.dataset.words, entered };
}

function firstToFill(form, wanted) {
  const shown = [...form.querySelectorAll(".field:not(.folded) :is(input, select, textarea)")];
  const isText = (control) => control.matches("textarea, input:not([type])");
  return (
    shown.find((control) => !control.validity.valid) ??
    shown.find((control) => wanted.includes(control.name)) ??
    shown.find((control) => control.closest(".face")) ??
    shown.find((control) => isText(control) && !control.value)
  );
}

function show(form, forecast, withProblem) {
  form.querySelector(".line").textContent = forecast.line;
  form.querySelector("button.primary").textContent = forecast.records ? "Record" : "Show";
  form.querySelector(".odds").replaceChildren(...parse(forecast.beside).body.children);
  if (withProblem) form.querySelector(".problem").textContent = forecast.problem;
  for (const field of form.querySelectorAll(".field")) {
    const name = field.dataset.field;
    if (name in forecast.dice || forecast.wanted.includes(name)) field.classList.remove("folded");
    if (field.matches(".face")) field.querySelector(".die").textContent = forecast.dice[name] ?? "";
    suggest(field, forecast.suggestions[name] ?? []);
  }
}

// Suggestions are buttons, so that a finger can pick one; the keyboard just types.
function suggest(field, words) {
  const input = field.querySelector("input:not([type])");
  if (!input || (field.dataset.suggested ?? "") === words.join("\n")) return;
  field.dataset.suggested = words.join("\n");
  field.querySelector(".suggestions")?.remove();
  const list = Object.assign(document.createElement("div"), { className: "suggestions" });
  for (const word of words) {
    const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1, textContent: word });
    button.addEventListener("click", () => {
      input.value = "many" in field.dataset ? `${input.value} ${word}`.trim() : word;
      input.focus();
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
    list.append(button);
  }
  input.after(list);
}
