// Every press, from when it is sent until its answer has been seen.
//
// Presses go one at a time, in order. Each has its own id, so one that gets no answer is simply
// sent again. The tab keeps them, so they outlive a reload and no other tab takes them.

import { page } from "./page.js";
import { showPresses } from "./presses.js";
import { Problem, request } from "./requests.js";
import { closeSheet, inSheet, isModal, openSheet, sayInSheet } from "./sheet.js";

const PATIENCE = 5000;
const PAUSE = 500;
const TIME_TO_READ = 5000;
const OVERRULE = { past: "Record at now", stale: "Send anyway", guess: "Yes" };
const NO_ANSWER = "No answer yet. It is sent again until there is one, and recorded once.";

const outbox = document.getElementById("answer");
// A press from another campaign's console, on the same port, must not be sent to this one.
const key = `presses ${outbox.dataset.campaign}`;
let presses = JSON.parse(sessionStorage.getItem(key)) ?? [];
let current = null;

// The button or form of a press, while this page lives.
const origins = new WeakMap();
// By entry number: the version after the next entry, if this tab made that.
const ownEntries = new Map();

const isDone = ({ state }) => state === "recorded" || state === "answered";

export const isWaiting = (origin) => presses.some((press) => origins.get(press) === origin && press.state === "waiting");

// `from` is where it was pressed. Without a `version` it rests on the board as it is shown now.
export function send(what, { text, from, version, at = page.moment() }) {
  const sameAs = (press) => JSON.stringify(press.what) === JSON.stringify(what);
  const failed = presses.find((press) => !isDone(press) && press.state !== "waiting" && sameAs(press));
  const id = failed?.id ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  const press = { id, what, text, at, state: "waiting", seen: version ?? page.seen(), onBoard: !version };
  presses = presses.filter((each) => each !== failed && !(isDone(each) && Date.now() - each.settled > TIME_TO_READ));
  presses.push(press);
  origins.set(press, from);
  if (inSheet(from)) sayInSheet("Waiting…");
  work();
}

// For a "y" in the command bar.
export function confirmLatest() {
  const press = presses.findLast(({ state, what }) => state === "held" && what.typed);
  if (press) overrule(press);
  return Boolean(press);
}

export function dismissDone() {
  presses = presses.filter((press) => !isDone(press));
  draw();
}

export function dismissAll() {
  presses = presses.filter(({ state }) => state === "waiting" || state === "unsure");
  draw();
}

// For a failure of anything that records nothing.
export function complain(error) {
  if (!(error instanceof Problem)) return reportError(error);
  if (sayInSheet(error.message)) return;
  presses.push({ state: "refused", text: "", problem: error.message });
  draw();
}

async function work() {
  draw();
  if (current) return;
  while ((current = presses.find(({ state }) => state === "waiting"))) {
    const press = current;
    const { what, id, at, sure } = press;
    press.tried = true;
    // This tab's own entries are no surprise to it.
    while (press.onBoard && ownEntries.has(parseInt(press.seen))) {
      press.seen = ownEntries.get(parseInt(press.seen));
    }
    draw();
    try {
      settle(press, await request("send", { ...what, id, at, sure, seen: press.seen }, PATIENCE));
    } catch (error) {
      if (error.unanswered) await stall(press);
      else fail(press, error);
    }
    draw();
  }
}

async function stall(press) {
  if (press.state !== "waiting") return;
  press.problem = NO_ANSWER;
  if (inSheet(origins.get(press))) sayInSheet(NO_ANSWER);
  draw();
  await new Promise((resume) => setTimeout(resume, PAUSE));
}

function settle(press, { text, response }) {
  const version = response.headers.get("Campaign-Version");
  // A player is told no version.
  const isRecorded = Boolean(version) || response.headers.has("Entry-Id");
  const fromSheet = inSheet(origins.get(press));
  Object.assign(press, { state: isRecorded ? "recorded" : "answered", html: text, problem: "", settled: Date.now() });
  if (isRecorded) {
    if (version) ownEntries.set(parseInt(version) - 1, version);
    if (fromSheet) closeSheet();
    page.goTo("");
  } else if (fromSheet || !isModal()) {
    openSheet(text, !isModal() && Boolean(press.what.typed));
  }
}

function fail(press, { message, response }) {
  const held = response?.headers.get("Held-Back");
  // A fault may have come after the commit.
  const state = held ? "held" : response?.status < 500 ? "refused" : "unsure";
  Object.assign(press, { state, problem: message, held, now: response?.headers.get("Campaign-Version") });
  const origin = origins.get(press);
  if (inSheet(origin)) {
    sayInSheet(held === "stale" ? `${message}\nNothing is recorded. If you still want this, send it again.` : message);
    if (held === "stale") origin.dataset.seen = press.now;
    origin.dispatchEvent(new Event("refused"));
    if (state === "refused" || held === "stale") drop(press);
  }
  page.refresh();
}

function overrule(press) {
  Object.assign(press, { at: "", seen: press.now, sure: press.sure || press.held === "guess" });
  again(press);
}

function again(press) {
  Object.assign(press, { state: "waiting", problem: "" });
  work();
}

function giveUp(press) {
  if (!press.tried) return drop(press);
  Object.assign(press, { state: "unsure", problem: "It may have been recorded. If so, sending it again records nothing." });
  draw();
}

function drop(press) {
  presses = presses.filter((each) => each !== press);
  draw();
}

function edit(press) {
  drop(press);
  outbox.dispatchEvent(new CustomEvent("edit", { detail: press.what }));
}

function actionsOf(press) {
  const { state, what } = press;
  if (state === "waiting") return { [press.tried ? "Stop waiting" : "Cancel"]: giveUp };
  return {
    ...(state === "held" && { [OVERRULE[press.held]]: overrule }),
    ...(state === "unsure" && { "Send again": again }),
    ...(state === "answered" && { Show: () => openSheet(press.html) }),
    ...((state === "refused" || state === "held") && (what?.typed || what?.words) && { Edit: edit }),
    Dismiss: drop,
  };
}

// In two lists, so that no receipt pushes a refusal out of sight.
function draw() {
  const notDone = presses.filter((press) => !isDone(press));
  showPresses(document.getElementById("done"), presses.filter(isDone), actionsOf);
  showPresses(document.getElementById("not-done"), notDone, actionsOf);
  try {
    sessionStorage.setItem(key, JSON.stringify(notDone));
  } catch {
    // With its storage full or turned off, the tab still sends.
  }
}

work();
