// A box for each die.

// A box that holds a face or the caret stays, whatever the rules now say.
export function showBoxes(field, dice) {
  const row = field.querySelector(".dice-boxes");
  if (!row) return;
  const boxes = [...row.children];
  const inUse = boxes.findLastIndex((box) => box.value || box === document.activeElement) + 1;
  const count = Math.max(dice.length, inUse);
  for (const spare of boxes.slice(Math.max(count, 1))) spare.remove();
  while (row.children.length < count) {
    const box = Object.assign(boxes[0].cloneNode(), { value: "" });
    box.removeAttribute("id");
    row.append(box);
  }
  [...row.children].forEach((box, index) => {
    box.placeholder = dice[index] ?? "";
    if (!box.id) box.ariaLabel = `${row.dataset.label}, die ${index + 1}`;
  });
  (field.matches(".boxes") ? field : row).hidden = !count;
}

// Where Tab leads depends on the boxes, which depend on what was just typed. So from a Tab that
// comes before the server's answer, keys are held, and then played in order.
export function holdKeysWhile(form, pending) {
  const held = [];

  async function play() {
    for (; held.length; held.shift()) {
      const { key, shiftKey } = held[0];
      if (key === "Tab") await pending();
      const control = document.activeElement;
      if (!form.contains(control) || !form.checkVisibility()) continue;
      if (key === "Tab") tab(form, control, shiftKey ? -1 : 1);
      else if (key === "Enter") form.requestSubmit();
      else if (control.selectionStart == null) key === " " && control.click();
      else document.execCommand(key === "Backspace" ? "delete" : "insertText", false, key);
    }
  }

  form.addEventListener("keydown", (event) => {
    const { key } = event;
    const isPlain = (key.length === 1 || ["Tab", "Enter", "Backspace"].includes(key)) && !event.ctrlKey && !event.metaKey;
    if (!(held.length ? isPlain : key === "Tab" && pending() && form.querySelector(".dice-boxes"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (held.push(event) === 1) play();
  });
}

function tab(form, from, step) {
  const isStop = (control) =>
    control === from ||
    (control.tabIndex >= 0 &&
      control.checkVisibility() &&
      (control.type !== "radio" || (control.name !== from.name && (control.checked || !form.elements[control.name].value))));
  const stops = [...form.querySelectorAll("input, select, textarea, button")].filter(isStop);
  const next = stops[stops.indexOf(from) + step];
  next?.focus();
  next?.select?.();
}
