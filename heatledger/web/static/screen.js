// The players' screen.

import { follow, noteSources, patchPage } from "./live.js";
import "./maps.js";

const table = document.querySelector(".table");
const inFull = document.getElementById("in-full");
const log = document.getElementById("log");
const news = document.getElementById("news");

// Nobody scrolls a TV, so cards are cut short until they fit: the last first, and last of all those
// in the spotlight. A phone, which has tabs, scrolls.
function fit() {
  const overflows = () => table.scrollHeight > table.clientHeight;
  const cut = (selector, how) => {
    for (const card of [...table.querySelectorAll(selector)].reverse()) if (overflows()) card.classList.add(how);
  };
  for (const card of table.querySelectorAll(".card")) card.classList.remove("brief", "least");
  inFull.hidden = true;
  if (document.querySelector(".tabs").checkVisibility() || !overflows()) return;
  inFull.hidden = false;
  if (inFull.control.checked) return;
  cut(".across:not(.lit)", "brief");
  for (const how of ["brief", "least"]) {
    cut("article:not(.lit)", how);
    cut("article.lit", how);
  }
}

// An entry that arrives out of sight is announced until it has been seen.
let newest = log.firstElementChild?.dataset.key;
const sight = new IntersectionObserver((seen) => {
  news.hidden = seen.at(-1).isIntersecting;
  if (news.hidden) sight.disconnect();
}, { threshold: 0.2 });

function announce() {
  const entry = log.firstElementChild;
  if (!entry || (entry.dataset.key === newest && news.hidden)) return;
  newest = entry.dataset.key;
  sight.disconnect();
  sight.observe(entry);
}

news.addEventListener("click", () => {
  document.getElementById("show-log").checked = true;
  log.parentElement.scrollTop = 0;
  log.parentElement.focus();
});
inFull.addEventListener("change", fit);
addEventListener("resize", fit);
noteSources();
fit();
follow((page) => {
  if (!page) return;
  patchPage(page);
  fit();
  announce();
});
