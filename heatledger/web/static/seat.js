// A player's page.

import "./buttons.js";
import { follow, noteSources, patchPage } from "./live.js";
import "./maps.js";
import { dismissDone } from "./outbox.js";
import { page } from "./page.js";
import { abandonRequests } from "./requests.js";
import { compareSeals, doubtSeals } from "./seals.js";

const TIME_TO_READ = 4000;

let fading;
page.goTo = () => {
  clearTimeout(fading);
  fading = setTimeout(dismissDone, TIME_TO_READ);
};

// A keyboard would cover the Roll button, so it opens only for what must be typed.
page.startsAt = (control) => !control.validity.valid;

// A number that each roll needs, such as Aggression, starts as it was last time.
page.opened = (form) => {
  form.querySelector(".odds").tabIndex = 0; // it scrolls
  for (const { dataset: { field } } of form.querySelectorAll("[data-kept]")) {
    const control = form.elements[field];
    // One that is typed, such as a target number, belongs to this very action.
    const key = `last ${field} ${control instanceof RadioNodeList ? "" : form.querySelector("h2").textContent}`;
    const last = localStorage.getItem(key);
    form.addEventListener("submit", () => localStorage.setItem(key, control.value));
    if (!last || last === control.value) continue;
    control.value = last;
    form.dispatchEvent(new Event("input"));
  }
};

const calls = document.getElementById("calls");
const play = document.getElementById("show-play");

function lose() {
  abandonRequests();
  doubtSeals();
}

noteSources();
compareSeals();
follow((parts) => {
  if (!parts) return;
  patchPage(parts);
  compareSeals();
  const call = calls.querySelector(".new.to-roll:not([data-announced])");
  if (!call) return;
  call.dataset.announced = "";
  play.checked = true;
  call.scrollIntoView({ block: "nearest" });
}, lose);
