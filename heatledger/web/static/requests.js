// Asking the server. A refusal becomes a Problem with the server's own words.

const PATIENCE = 10_000;
const GATEWAY_FAULTS = [502, 504];
const TOO_MANY = 429;

export class Problem extends Error {
  // Without a response, nobody knows whether the request arrived.
  constructor(message, response = null) {
    super(message);
    this.response = response;
    this.unanswered = !response || response.status === TOO_MANY;
  }
}

const underWay = new Set();

export function abandonRequests() {
  for (const abort of underWay) abort.abort();
}

export async function request(address, body, patience = PATIENCE) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), patience);
  const json = () => new Blob([JSON.stringify(body)], { type: "application/json" });
  const post = body && { method: "POST", body: body instanceof Blob ? body : json() };
  let response, text;
  underWay.add(abort);
  try {
    response = await fetch(address, { ...post, signal: abort.signal });
    text = await response.clone().text();
  } catch {
    response = null;
  } finally {
    clearTimeout(timer);
    underWay.delete(abort);
  }
  if (!response || GATEWAY_FAULTS.includes(response.status)) throw new Problem("The server does not answer.");
  if (response.status === 413) throw new Problem("That is too long to send.", response);
  if (!response.ok) throw new Problem(text, response);
  return { text, response };
}

// Runs `work` now, or once more after the run that is under way.
export function latestOnly(work) {
  let running = null;
  let again = false;
  return () => {
    again = true;
    running ??= (async () => {
      try {
        while (again) {
          again = false;
          await work();
        }
      } finally {
        running = null;
      }
    })();
    return running;
  };
}
