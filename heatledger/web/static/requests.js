// Asking the server. A refusal becomes a Problem with the server's own words.

export class Problem extends Error {
  constructor(message, version = null) {
    super(message);
    this.version = version;
  }
}

export async function request(address, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(address, options).catch(() => {
    throw new Problem("The server does not answer.\nSend it again when it is back: nothing is recorded twice.");
  });
  if (!response.ok) throw new Problem(await response.text(), response.headers.get("Campaign-Version"));
  return response;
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
