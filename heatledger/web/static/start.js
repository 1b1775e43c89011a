// The start page. Each of its forms ends in a console.

import { request } from "./requests.js";

const LONG_WORK = 3_600_000;

// A console never holds this link, since its own may be shared. So only this browser gets back here.
localStorage.setItem("start", location.pathname);

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const [button, problem] = ["button", ".problem"].map((part) => form.querySelector(part));
  const fields = [...new FormData(form)];
  const file = fields.find(([, value]) => value instanceof File)?.[1];
  const query = new URLSearchParams(fields.map(([name, value]) => [name, value.name ?? value]));
  button.disabled = true;
  problem.textContent = "Waiting…";
  try {
    location.assign((await request(`${form.action}?${query}`, file ?? {}, LONG_WORK)).text);
  } catch (error) {
    problem.textContent = error.message;
    button.disabled = false;
  }
});

// The Back button would show the page as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
