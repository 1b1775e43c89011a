// Keeping a page in step with the server.

const PAUSE = 300;
const PATIENCE = 8000;

const sources = new WeakMap();

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

// Children that have not changed stay in place, and so do focus, scrolling and selection.
export function patch(part, fresh) {
  const old = new Map([...part.children].map((child) => [sources.get(child) ?? child.outerHTML, child]));
  const keys = new Set([...part.children].map((child) => child.dataset.key));
  const children = [...fresh.children].map((child) => {
    const source = child.outerHTML;
    const kept = old.get(source);
    old.delete(source);
    if (!kept && child.dataset.key) child.classList.add(keys.has(child.dataset.key) ? "changed" : "new");
    sources.set(kept ?? child, source);
    return kept ?? child;
  });
  for (const child of [...part.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (part.children[index] !== child) part.insertBefore(child, part.children[index] ?? null);
  });
  Object.assign(part.dataset, fresh.dataset);
}

export function patchPage(html) {
  const page = parse(html);
  for (const fresh of page.querySelectorAll("[data-live]")) patch(document.getElementById(fresh.id), fresh);
  if (page.title) document.title = page.title;
}

export function noteSources() {
  for (const child of document.querySelectorAll("[data-live] > *")) sources.set(child, child.outerHTML);
}

// A connection that died without a word must not hold up the next try.
export async function look(address, headers = {}) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), PATIENCE);
  const notice = document.getElementById("offline");
  let trouble = "Connection lost. Trying again…";
  try {
    const response = await fetch(address, { headers, signal: abort.signal });
    const text = await response.text();
    trouble = response.status < 400 ? "" : text;
    return response.status === 200 ? { text, tag: response.headers.get("ETag") } : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
    if (notice.textContent !== trouble) notice.textContent = trouble;
    notice.hidden = !trouble;
  }
}

export async function forever(step) {
  for (;;) {
    await step();
    await new Promise((resume) => setTimeout(resume, PAUSE));
  }
}
