// The console's cards, log and timeline.

import { forever, look, noteSources, parse, patch, patchPage } from "./live.js";
import { latestOnly, request } from "./requests.js";

const cards = document.getElementById("cards");
const timeline = document.getElementById("timeline");
const find = document.getElementById("find");

let at = "";
let drawnFor = "at=&find=";

export const seen = () => cards.dataset.seen;

export const refresh = latestOnly(async () => {
  const wanted = String(new URLSearchParams({ at, find: find.value }));
  const unless = wanted === drawnFor ? cards.dataset.latest : "";
  const fresh = await look(`board?${wanted}&unless=${unless}`);
  if (!fresh) return;
  drawnFor = wanted;
  const shown = cards.dataset.latest;
  const before = new Map(footers().map((footer) => [footer.dataset.actions, footer]));
  const focused = document.activeElement;
  patchPage(fresh.text);
  // A redrawn card keeps its buttons until the rules have been asked again.
  for (const footer of footers()) {
    const old = before.get(footer.dataset.actions);
    if (old && old !== footer) footer.replaceWith(old);
  }
  if (document.activeElement === document.body) twinOf(focused)?.focus({ preventScroll: true });
  if (cards.dataset.latest !== shown) document.getElementById("answer").replaceChildren();
  timeline.max = cards.dataset.last;
  showMoment();
  watchCards();
});

function twinOf(button) {
  if (button.isConnected) return button;
  const { line, form, sheet } = button.dataset;
  return [...document.querySelectorAll("[data-live] button")].find(
    ({ dataset }) => dataset.line === line && dataset.form === form && dataset.sheet === sheet,
  );
}

export function goTo(entry) {
  at = Number(entry) < Number(timeline.max) ? entry : "";
  showMoment();
  return refresh();
}

function showMoment() {
  timeline.value = at || timeline.max;
  timeline.ariaValueText = at ? `entry ${at}` : "now";
  document.getElementById("moment").textContent = at ? `#${at}` : "now";
  document.body.classList.toggle("past", Boolean(at));
}

// The rules are asked only about cards that are in sight.
const footers = () => [...cards.querySelectorAll("[data-actions]")];
const waiting = new Set();

const fillActions = latestOnly(async () => {
  const names = [...waiting];
  waiting.clear();
  if (!names.length) return;
  const found = await request("actions", { names }).then((response) => response.json(), () => ({}));
  for (const footer of footers()) {
    const name = footer.dataset.actions;
    const focused = footer.contains(document.activeElement);
    if (Object.hasOwn(found, name)) patch(footer, parse(found[name]).body);
    if (focused && !footer.contains(document.activeElement)) footer.firstElementChild.focus();
  }
});

const inSight = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (!isIntersecting) continue;
      waiting.add(target.dataset.actions);
      inSight.unobserve(target);
    }
    fillActions();
  },
  { rootMargin: "300px", scrollMargin: "300px" },
);

function watchCards() {
  inSight.disconnect();
  for (const footer of footers()) inSight.observe(footer);
}

timeline.addEventListener("input", () => goTo(timeline.value));
find.addEventListener("input", refresh);
noteSources();
watchCards();
forever(refresh);
