// A command's form. The server says which dice it rolls, its odds and what is wrong with it.

import { holdKeysWhile, showBoxes } from "./dice.js";
import { parse } from "./live.js";
import { complain, isWaiting, send } from "./outbox.js";
import { page } from "./page.js";
import { latestOnly, request } from "./requests.js";
import { inSheet, openSheet } from "./sheet.js";

export async function openForm(what) {
  const { text } = await request("form", { ...what, at: page.moment() });
  const form = openSheet(text).querySelector("form");
  const first = JSON.parse(form.dataset.forecast);
  let start = first.start;
  let pending = null;
  // A refusal stays until something is changed.
  let isSent = false;

  const contents = () => ({ words: form.dataset.words, entered: enteredIn(form), start });
  const ask = latestOnly(async () => {
    const forecast = await request("forecast", contents()).then(({ text }) => JSON.parse(text), showProblem);
    if (!forecast) return;
    if (followStart(form, start, forecast.start)) update();
    start = forecast.start;
    show(form, forecast, !isSent);
  });

  function showProblem(error) {
    if (inSheet(form) && !isSent) complain(error);
  }

  function update() {
    pending = ask().finally(() => (pending = null));
  }

  holdKeysWhile(form, () => pending);
  form.addEventListener("refused", update);
  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") return;
    isSent = isWaiting(form);
    update();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.matches(".prose textarea, select")) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  form.querySelector("[data-unfold]")?.addEventListener("click", ({ target }) => {
    target.ariaExpanded = form.classList.toggle("unfolded");
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if ("next" in form.dataset) return openForm({ ...contents(), start: null }).catch(complain);
    isSent = true;
    form.querySelector(".problem").textContent = "Waiting…";
    await pending;
    if (isWaiting(form)) return;
    // The form has said that it records at now. A question is about the moment on the page.
    const at = "asks" in form.dataset ? page.moment() : "";
    send(contents(), { text: describe(form), from: form, version: form.dataset.seen, at });
  });

  form.querySelector("[data-call]")?.addEventListener("click", ({ target }) => {
    if (isWaiting(form)) return;
    isSent = true;
    send({ ...contents(), call: target.nextElementSibling.value }, { text: `Call: ${describe(form)}`, from: form, version: form.dataset.seen, at: "" });
  });

  show(form, first, true);
  page.opened(form);
  const toFill = firstToFill(form, first.wanted);
  (toFill && page.startsAt(toFill) ? toFill : form.querySelector("button.primary")).focus();
}

const controlsOf = (form, name) => [...form.querySelectorAll("[name]")].filter((control) => !name || control.name === name);

function enteredIn(form) {
  const data = new FormData(form);
  return Object.fromEntries(controlsOf(form).map(({ name }) => [name, data.getAll(name)]));
}

function describe(form) {
  const entered = enteredIn(form);
  const parts = [...form.querySelectorAll("[data-field]:not(.upload)")].flatMap((field) => {
    const text = entered[field.dataset.field].filter(Boolean).join(" ");
    const label = (field.querySelector("legend, label") ?? field).textContent.trim().toLowerCase();
    return text ? [text === "on" ? label : `${label} ${text}`] : [];
  });
  return [form.querySelector("h2").textContent, parts.join(", ")].filter(Boolean).join(": ");
}

// A control that has not been changed follows the start. Returns whether any did.
function followStart(form, old, fresh) {
  const entered = enteredIn(form);
  const plain = (texts = []) => String(texts.filter(Boolean).sort());
  const names = Object.keys({ ...old, ...fresh }).filter(
    (name) => plain(old[name]) !== plain(fresh[name]) && plain(entered[name]) === plain(old[name]),
  );
  for (const name of names) {
    const texts = fresh[name] ?? [];
    controlsOf(form, name).forEach((control, index) => {
      if (control.matches("[type=checkbox], [type=radio]")) control.checked = texts.includes(control.value);
      else control.value = texts[index] ?? "";
      control.closest(".field")?.classList.remove("folded");
    });
  }
  return names.length > 0;
}

function firstToFill(form, wanted) {
  const shown = [...form.querySelectorAll(".field [name]")].filter((control) => control.checkVisibility());
  const isText = (control) => control.matches("textarea, input:not([type])");
  return (
    shown.find((control) => !control.validity.valid) ??
    shown.find((control) => wanted.includes(control.name)) ??
    shown.find((control) => control.closest(".face")) ??
    shown.find((control) => isText(control) && !control.value)
  );
}

function show(form, forecast, withProblem) {
  form.querySelector(".odds").replaceChildren(...parse(forecast.beside).body.children);
  if (withProblem) form.querySelector(".problem").textContent = forecast.problem;
  for (const field of form.querySelectorAll(".field")) {
    const name = field.dataset.field;
    if (forecast.wanted.includes(name)) field.classList.remove("folded");
    showBoxes(field, forecast.dice[name] ?? []);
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
      const item = /[\s,"]/.test(word) ? `"${word.replaceAll('"', '""')}"` : word;
      input.value = "many" in field.dataset ? [input.value.trim(), item].filter(Boolean).join(", ") : word;
      input.focus();
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
    list.append(button);
  }
  input.after(list);
}
