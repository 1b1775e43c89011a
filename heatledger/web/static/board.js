// The console's cards, log and timeline.

import { follow, noteSources, parse, patch, patchPage, report } from "./live.js";
import "./maps.js";
import { page } from "./page.js";
import { abandonRequests, latestOnly, request } from "./requests.js";

const CARDS_AT_A_TIME = 9;

const cards = document.getElementById("cards");
const timeline = document.getElementById("timeline");
const find = document.getElementById("find");
const recover = document.getElementById("recover");

let at = "";
let drawnFor = "at=&find=&pins=";

// Pins are no part of the campaign: they are kept in this browser.
const pinsKey = `pins ${document.getElementById("answer").dataset.campaign}`;
const pins = () => localStorage.getItem(pinsKey) ?? "";

export async function togglePin(id) {
  const pinned = new Set(pins().split(" "));
  if (!pinned.delete(id)) pinned.add(id);
  localStorage.setItem(pinsKey, [...pinned].join(" ").trim());
  await refresh();
  cards.querySelector(`[data-pin="${id}"][aria-pressed=true]`)?.closest(".card").scrollIntoView({ block: "nearest" });
}

export const seen = () => cards.dataset.seen;
export const moment = () => at;

export const refresh = latestOnly(async () => {
  const wanted = String(new URLSearchParams({ at, find: find.value, pins: pins() }));
  let fresh;
  try {
    fresh = await request(`board?${wanted}&unless=${wanted === drawnFor ? seen() : ""}`);
  } catch (error) {
    // Without an answer the server may only be waiting for another writer. Its next word asks again.
    drawnFor = "";
    recover.hidden = error.response?.headers.get("Way-Out") !== "recover";
    return report("board", error.unanswered ? "" : error.message);
  }
  report("board", "");
  recover.hidden = true;
  if (!fresh.text) return;
  drawnFor = wanted;
  const before = new Map(footers().map((footer) => [footer.dataset.actions, footer]));
  const focused = document.activeElement;
  patchPage(fresh.text);
  // A redrawn card keeps its buttons until the rules have been asked again.
  for (const footer of footers()) {
    const old = before.get(footer.dataset.actions);
    if (old && old !== footer) footer.replaceWith(old);
  }
  if (document.activeElement === document.body) twinOf(focused)?.focus({ preventScroll: true });
  timeline.max = cards.dataset.last;
  showMoment();
  askAboutCards();
});

function twinOf(button) {
  if (button.isConnected) return button;
  const isSame = ({ dataset }) => ["line", "form", "sheet", "pin"].every((key) => dataset[key] === button.dataset[key]);
  return [...document.querySelectorAll("[data-live] button")].find(isSame);
}

export function goTo(entry) {
  at = Number(entry) < Number(timeline.max) ? entry : "";
  showMoment();
  return refresh();
}

function showMoment() {
  timeline.value = at || timeline.max;
  timeline.ariaValueText = at ? `entry ${at}` : "now";
  document.getElementById("moment").textContent = at || "now";
  document.body.classList.toggle("past", Boolean(at));
}

const footers = () => [...cards.querySelectorAll("[data-actions]")];
let waiting = [];

// The rules are asked about a few cards at a time, those in sight first.
function askAboutCards() {
  const distance = (footer) => Math.abs(footer.getBoundingClientRect().top - innerHeight / 2);
  waiting = footers()
    .sort((one, other) => distance(one) - distance(other))
    .map((footer) => footer.dataset.actions);
  fillActions();
}

const fillActions = latestOnly(async () => {
  while (waiting.length) {
    const names = waiting.splice(0, CARDS_AT_A_TIME);
    const found = await request("actions", { names }).then(({ text }) => JSON.parse(text), () => null);
    // The next look at the board then draws it anew, and asks again.
    if (!found) return (drawnFor = "");
    for (const footer of footers()) {
      const name = footer.dataset.actions;
      const focused = footer.contains(document.activeElement);
      if (Object.hasOwn(found, name)) patch(footer, parse(found[name]).body);
      if (focused && !footer.contains(document.activeElement)) footer.firstElementChild.focus();
    }
  }
});

Object.assign(page, { goTo, moment, refresh, seen });
timeline.addEventListener("input", () => goTo(timeline.value));
find.addEventListener("input", refresh);
addEventListener("storage", refresh);
noteSources();
askAboutCards();
if (pins()) refresh();

let latest = seen();
follow((news) => {
  latest = news || latest;
  if (latest !== seen() || !drawnFor) refresh();
}, abandonRequests);
