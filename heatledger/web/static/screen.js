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
  const cards = [...table.querySelectorAll(".card")].reverse();
  const [lit, others] = [true, false].map((wanted) => cards.filter((card) => card.matches(".lit") === wanted));
  const overflows = () => table.scrollHeight > table.clientHeight;
  for (const card of cards) card.classList.remove("brief", "least");
  inFull.hidden = true;
  if (document.querySelector(".tabs").checkVisibility() || !overflows()) return;
  inFull.hidden = false;
  if (inFull.control.checked) return;
  const cut = (some, how) => some.forEach((card) => overflows() && card.classList.add(how));
  const litCards = lit.filter((card) => !card.matches(".across"));
  cut(others, "brief");
  cut(litCards, "brief");
  cut(others, "least");
  cut(litCards, "least");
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
