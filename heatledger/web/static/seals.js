// The commitments and seals that this browser was shown. A seal stands for all history up to its
// entry, so the latest one is kept, and each that came with a commitment or a seed.

import { latestOnly, request } from "./requests.js";

const MOST = 200;

const key = `seals ${document.getElementById("answer").dataset.campaign}`;
const warning = document.getElementById("rewritten");
const load = () => JSON.parse(localStorage.getItem(key)) ?? [];
const shown = () => JSON.parse(document.getElementById("log").dataset.seals);

let isChecked = false;

function keep(kept, told) {
  const fresh = told.filter(({ id, proof }, place) => (proof?.length || !place) && !kept.some((each) => each.id === id));
  const all = [...kept.filter(({ id, proof, lost }) => proof.length || lost || id === told[0]?.id), ...fresh.reverse()];
  save(all.filter(({ lost }, place) => lost || place >= all.length - MOST));
}

function save(kept) {
  localStorage.setItem(key, JSON.stringify(kept));
  const lost = kept.filter((each) => each.lost && !each.noted);
  warning.hidden = !lost.length;
  warning.querySelector("span").textContent = lost.map(({ id, clock }) => `${id} (${clock})`).join(", ");
  const rows = kept.toReversed().map(({ id, clock, seal, proof, lost }) => {
    const lines = [`${id}, ${clock}${lost ? ": no longer matches" : ""}`, ...proof, `Seal: ${seal}`];
    return Object.assign(document.createElement("li"), { className: lost ? "problem" : "told", textContent: lines.join("\n") });
  });
  document.getElementById("kept").replaceChildren(...rows);
}

// The server is asked at each connection, and when the latest seal kept has left the log.
export const compareSeals = latestOnly(async () => {
  const told = shown();
  let asked = load().filter(({ lost }) => !lost);
  let answers = told;
  if (isChecked && asked.every(({ id, proof }) => proof.length || told.some((each) => each.id === id))) {
    asked = asked.filter(({ id }) => told.some((each) => each.id === id));
  } else {
    answers = await request("seals", { names: asked.map(({ id }) => id) }).then(({ text }) => JSON.parse(text), () => null);
    if (!answers) return;
    isChecked = true;
  }
  const differs = ({ id, seal, proof }) => {
    const now = answers.find((each) => each.id === id);
    return now?.seal !== seal || (proof.length > 0 && now.proof?.length > 0 && String(now.proof) !== String(proof));
  };
  const lost = asked.filter(differs).map(({ id }) => id);
  const kept = load().map((each) => (lost.includes(each.id) ? { ...each, lost: true } : each));
  keep(kept, [...told, ...answers.filter(({ id }) => !told.some((each) => each.id === id))]);
});

export const doubtSeals = () => (isChecked = false);

warning.querySelector("button").addEventListener("click", () => save(load().map((each) => ({ ...each, noted: each.lost }))));
