// The dialog.

import { parse } from "./live.js";

const dialog = document.getElementById("sheet");
const body = document.getElementById("sheet-body");
const sheetProblem = document.getElementById("sheet-problem");

// Opened `beside` the command bar, it leaves the keyboard where it is.
export function openSheet(html, beside = false) {
  const focused = document.activeElement;
  body.replaceChildren(...parse(html).body.children);
  sheetProblem.textContent = "";
  if (dialog.matches(":modal") === beside) dialog.close();
  if (!dialog.open) dialog[beside ? "show" : "showModal"]();
  dialog.scrollTop = 0;
  body.tabIndex = -1;
  (beside ? focused : body).focus({ preventScroll: true });
  return body;
}

export const closeSheet = () => dialog.close();

export const isModal = () => dialog.matches(":modal");

// Returns whether one was open.
export function closeAnswer() {
  const isOpen = dialog.open && !isModal();
  if (isOpen) dialog.close();
  return isOpen;
}

// Whether the dialog still shows this element.
export const inSheet = (element) => dialog.open && body.contains(element ?? null);

// Returns false if there is no dialog to say it in.
export function sayInSheet(text) {
  if (dialog.open) (body.querySelector(".problem") ?? sheetProblem).textContent = text;
  return dialog.open;
}

dialog.addEventListener("keydown", ({ key }) => key === "Escape" && closeAnswer());
dialog.addEventListener("mousedown", (event) => {
  const box = dialog.getBoundingClientRect();
  const outside = event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
  if (event.target === dialog && outside && !body.querySelector("form.command")) closeSheet();
});
