// The form that adds the rows of a spreadsheet. A chosen file goes into its text box.

import { isWaiting, send } from "./outbox.js";
import { sayInSheet } from "./sheet.js";

// The server takes no larger request.
const LARGEST = 2 ** 20;
const TOO_LARGE = "That is more than 1 MiB.\nSplit it, or use `play` in a terminal.";

async function load(file, box) {
  box.value = "";
  if (file.size > LARGEST) return sayInSheet(TOO_LARGE);
  try {
    box.value = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    sayInSheet("");
  } catch {
    sayInSheet(`${file.name} cannot be read as UTF-8 text.\nSave it as UTF-8 CSV, or paste its cells.`);
  }
}

document.addEventListener("change", ({ target }) => {
  if (!target.form?.matches("[data-spreadsheet]")) return;
  const { each, sheet } = target.form.elements;
  if (target === each) document.getElementById("rows-columns").textContent = each.selectedOptions[0].dataset.columns ?? "";
  if (target.files?.length) load(target.files[0], sheet);
});

document.addEventListener("submit", ({ target: form }) => {
  if (!form.matches("[data-spreadsheet]") || isWaiting(form)) return;
  const { each, sheet, secret } = form.elements;
  if (new Blob([sheet.value]).size > LARGEST) return sayInSheet(TOO_LARGE);
  const what = { each: each.value + (secret.checked ? " --secret" : ""), sheet: sheet.value };
  send(what, { text: `${what.each}, for each row`, from: form });
});
