// Keeping a page in step with the server.

const PAUSE = 1000;
const SILENCE = 12_000; // three of the server's heartbeats
const WITHDRAWN = 4403;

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

const troubles = {};

export function report(about, trouble) {
  const notice = document.getElementById("offline");
  const words = notice.firstElementChild;
  troubles[about] = trouble;
  const text = troubles.connection || trouble || Object.values(troubles).find(Boolean) || "";
  if (words.textContent !== text) words.textContent = text;
  notice.hidden = !text;
}

// The server sends its latest at each connection, so nothing is missed in between. A heartbeat is
// an empty message. After sleep or a change of network, a connection may be dead without a word.
export function follow(onMessage, onLost = () => {}) {
  let socket;
  let due;

  function connect() {
    if (socket) {
      socket.onmessage = socket.onclose = null;
      socket.close();
    }
    due = Date.now() + SILENCE;
    socket = new WebSocket(new URL("live", location.href.replace(/^http/, "ws")));
    socket.onmessage = ({ data }) => {
      due = Date.now() + SILENCE;
      report("connection", "");
      onMessage(data);
    };
    socket.onclose = ({ code, reason }) => {
      due = code === WITHDRAWN ? Infinity : 0;
      if (code === WITHDRAWN) report("connection", reason);
      else lose();
    };
  }

  function lose() {
    report("connection", "Connection lost. Trying again…");
    onLost();
  }

  // By the wall clock, since timers stand still during sleep.
  setInterval(() => {
    if (Date.now() < due) return;
    if (due) lose();
    connect();
  }, PAUSE);
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}
