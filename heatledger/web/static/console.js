// The GM's console.

import { goTo, togglePin } from "./board.js";
import { putInBar } from "./bar.js";
import { LONG_WORK, download, showSheet } from "./buttons.js";
import { complain } from "./outbox.js";
import { page } from "./page.js";
import { request } from "./requests.js";
import { closeSheet, openSheet } from "./sheet.js";
import "./spreadsheet.js";
import "./upload.js";

async function withdraw(holder, sheet = "share") {
  const { text: path } = await request("withdraw", { names: [holder] });
  if (holder === "gm") location.replace(path);
  else await showSheet(sheet);
}

page.editLine = putInBar;
page.press = async ({ dataset }) => {
  if ("post" in dataset) return openSheet((await request(dataset.post, {}, LONG_WORK)).text);
  if ("pin" in dataset) return togglePin(dataset.pin);
  if ("withdraw" in dataset) return withdraw(dataset.withdraw, dataset.then);
  if ("at" in dataset) {
    closeSheet();
    return goTo(dataset.at);
  }
};

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.matches("[data-download]")) download(`download?${new URLSearchParams(new FormData(form, event.submitter))}`).catch(complain);
  if (form.matches("#search")) showSheet(`search?${new URLSearchParams(new FormData(form))}`).catch(complain);
});

const start = localStorage.getItem("start");
if (start) Object.assign(document.getElementById("campaigns"), { href: start, hidden: false });
