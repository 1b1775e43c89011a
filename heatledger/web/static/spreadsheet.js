// The form that adds the rows of a spreadsheet.

import { isWaiting, send } from "./outbox.js";
import { sayInSheet } from "./sheet.js";
import { LARGEST } from "./upload.js";

const TOO_LARGE = "That is more than 1 MiB.\nSplit it.";

document.addEventListener("change", ({ target }) => {
  if (!target.form?.matches("[data-spreadsheet]")) return;
  const { each } = target.form.elements;
  if (target === each) document.getElementById("rows-columns").textContent = each.selectedOptions[0].dataset.columns ?? "";
});

document.addEventListener("submit", ({ target: form }) => {
  if (!form.matches("[data-spreadsheet]") || isWaiting(form)) return;
  const { each, sheet, secret } = form.elements;
  if (new Blob([sheet.value]).size > LARGEST) return sayInSheet(TOO_LARGE);
  const what = { each: each.value + (secret.checked ? " --secret" : ""), sheet: sheet.value };
  send(what, { text: `${what.each}, for each row`, from: form });
});
