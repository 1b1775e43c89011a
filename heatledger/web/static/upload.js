// A file picker that fills the text box named by its `data-fills`. No file of the server is read.
// The file's name goes into the control named by `data-names`, if there is one.

import { sayInSheet } from "./sheet.js";

// The server takes no larger request.
export const LARGEST = 2 ** 20;

async function textOf(file) {
  if (file.size > LARGEST) throw new Error(`${file.name} is larger than 1 MiB.\nChoose a smaller file.`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name} cannot be read as UTF-8 text.\nSave it as UTF-8, or paste its text.`);
  }
}

document.addEventListener("change", async ({ target: picker }) => {
  const file = picker.dataset.fills && picker.files[0];
  if (!file) return;
  const [box, name] = ["fills", "names"].map((key) => picker.form.elements[picker.dataset[key]]);
  box.value = "";
  try {
    box.value = await textOf(file);
    if (name) name.value = file.name;
    sayInSheet("");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    // Another name means another file.
    name?.addEventListener("input", () => (box.value = ""), { once: true });
  } catch (error) {
    sayInSheet(error.message);
  }
  // So that the same file can be picked again once it is mended.
  picker.value = "";
});
