// A button says what it does in a data attribute.

import { openForm } from "./form.js";
import { complain, isWaiting, send } from "./outbox.js";
import { page } from "./page.js";
import { request } from "./requests.js";
import { closeSheet, inSheet, openSheet } from "./sheet.js";

export const LONG_WORK = 600_000;

export async function showSheet(address) {
  const url = new URL(address, location.href);
  if (page.moment() && !url.searchParams.get("at")) url.searchParams.set("at", page.moment());
  openSheet((await request(url, null, LONG_WORK)).text);
}

async function press(button) {
  const { dataset } = button;
  if ("form" in dataset) return openForm({ words: dataset.form, entered: JSON.parse(dataset.entered) });
  if ("sheet" in dataset) return showSheet(dataset.sheet);
  if ("download" in dataset) return download(dataset.download);
  if ("line" in dataset && !(inSheet(button) && isWaiting(button))) {
    const { line, text = line, seen: version } = dataset;
    // A preview is of now, whatever the page behind it shows.
    return send({ line }, { text, from: button, version, at: version ? "" : page.moment() });
  }
  if ("close" in dataset) return closeSheet();
  return page.press(button);
}

export async function download(address) {
  const { response } = await request(address, null, LONG_WORK);
  const [, name] = response.headers.get("Content-Disposition").match(/filename\*?=(?:utf-8''|")([^"]+)/);
  const link = document.createElement("a");
  link.download = decodeURIComponent(name);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  closeSheet();
}

// Each tap on a button that stays is a press. But a double click must not press what its first half
// has opened or uncovered.
let buttonStays = false;
document.addEventListener("click", (event) => {
  const button = event.target.closest("button[type=button]");
  if (event.detail > 1 && !buttonStays) return;
  buttonStays = Boolean(button?.matches("[data-line]:not(dialog *)"));
  if (button) press(button).catch(complain);
});

document.getElementById("answer").addEventListener("edit", ({ detail: what }) => {
  if (what.words) openForm(what).catch(complain);
  else page.editLine(what.line);
});
