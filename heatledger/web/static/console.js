// A button says what it does in a data attribute.

import "./bar.js";
import { goTo, seen } from "./board.js";
import { openForm } from "./form.js";
import { request } from "./requests.js";
import { closeSheet, complain, openSheet, send } from "./sheet.js";

async function showSheet(address) {
  openSheet(await (await request(address)).text());
}

async function press({ dataset }) {
  if ("form" in dataset) return openForm(dataset.form, JSON.parse(dataset.entered));
  if ("sheet" in dataset) return showSheet(dataset.sheet);
  if ("line" in dataset) return send({ line: dataset.line, seen: dataset.seen ?? seen() });
  if ("at" in dataset || "close" in dataset) closeSheet();
  if ("at" in dataset) return goTo(dataset.at);
}

async function download(form, button) {
  const response = await request(`download?${new URLSearchParams(new FormData(form, button))}`);
  const [, name] = response.headers.get("Content-Disposition").match(/filename\*?=(?:utf-8''|")([^"]+)/);
  const link = document.createElement("a");
  link.download = decodeURIComponent(name);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  closeSheet();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[type=button]");
  const doubleClick = event.detail > 1;
  if (button && !doubleClick) press(button).catch(complain);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.matches("[data-download]")) download(form, event.submitter).catch(complain);
  if (form.matches("#search")) showSheet(`search?${new URLSearchParams(new FormData(form))}`).catch(complain);
});
