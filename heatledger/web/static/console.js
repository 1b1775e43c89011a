// A button says what it does in a data attribute.

import { putInBar } from "./bar.js";
import { goTo, moment, togglePin } from "./board.js";
import { openForm } from "./form.js";
import { complain, isWaiting, send } from "./outbox.js";
import { request } from "./requests.js";
import { closeSheet, inSheet, openSheet } from "./sheet.js";
import "./spreadsheet.js";
import "./upload.js";

const LONG_WORK = 600_000;

async function showSheet(address) {
  const url = new URL(address, location.href);
  if (moment() && !url.searchParams.get("at")) url.searchParams.set("at", moment());
  openSheet((await request(url, null, LONG_WORK)).text);
}

async function withdraw(holder) {
  const { text: path } = await request("withdraw", { names: [holder] });
  if (holder === "gm") location.replace(path);
  else await showSheet("share");
}

async function press(button) {
  const { dataset } = button;
  if ("form" in dataset) return openForm({ words: dataset.form, entered: JSON.parse(dataset.entered) });
  if ("sheet" in dataset) return showSheet(dataset.sheet);
  if ("post" in dataset) return openSheet((await request(dataset.post, {}, LONG_WORK)).text);
  if ("download" in dataset) return download(dataset.download);
  if ("pin" in dataset) return togglePin(dataset.pin);
  if ("withdraw" in dataset) return withdraw(dataset.withdraw);
  if ("line" in dataset && !(inSheet(button) && isWaiting(button))) {
    const { line, text = line, seen: version } = dataset;
    // A preview is of now, whatever the page behind it shows.
    return send({ line }, { text, from: button, version, at: version ? "" : moment() });
  }
  if ("at" in dataset || "close" in dataset) closeSheet();
  if ("at" in dataset) return goTo(dataset.at);
}

async function download(address) {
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
  else putInBar(what.line);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.matches("[data-download]")) download(`download?${new URLSearchParams(new FormData(form, event.submitter))}`).catch(complain);
  if (form.matches("#search")) showSheet(`search?${new URLSearchParams(new FormData(form))}`).catch(complain);
});

const start = localStorage.getItem("start");
if (start) Object.assign(document.getElementById("campaigns"), { href: start, hidden: false });
