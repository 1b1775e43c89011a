// A map that is drawn anew stays where it was, and moves only to follow its runner.

const places = new Map();

const frontOf = (map) => [...map.querySelectorAll("[data-front]")].sort((a, b) => b.dataset.front - a.dataset.front);

function remember(map) {
  const front = `${map.clientWidth} ${frontOf(map).map((node) => node.textContent)}`;
  places.set(map.ariaLabel, { left: map.scrollLeft, top: map.scrollTop, front });
  return front;
}

// With room to see its neighbours. Only the map scrolls, never the page.
function bringIntoSight(node, map) {
  const [box, frame] = [node, map].map((each) => each.getBoundingClientRect());
  const shift = (start, end, spare) => Math.min(start - spare, Math.max(end + spare, 0));
  map.scrollLeft += shift(box.left - frame.left, box.right - frame.right, Math.min(box.width * 1.3, (frame.width - box.width) / 2));
  map.scrollTop += shift(box.top - frame.top, box.bottom - frame.bottom, box.height / 4);
}

const shown = new ResizeObserver((changes) => {
  for (const { target: map } of changes) {
    if (!map.isConnected) shown.unobserve(map);
    if (!map.clientWidth) continue;
    const before = places.get(map.ariaLabel);
    if (before) map.scrollTo(before.left, before.top);
    if (remember(map) !== before?.front) for (const node of frontOf(map)) bringIntoSight(node, map);
    remember(map);
  }
});

const watch = () => document.querySelectorAll(".map").forEach((map) => shown.observe(map));
new MutationObserver(watch).observe(document.body, { childList: true, subtree: true });
document.addEventListener("scroll", ({ target }) => target.matches?.(".map") && target.clientWidth && remember(target), true);
watch();
