/** How long after a key the next one is expected, in milliseconds. */
const TYPING = 150;
/** The hub sends output once a frame. What follows sooner than this has piled up while the page was busy. */
const PILED_UP = 2;

const waiting = new Set<() => void>();
let busyUntil = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

function runWaiting() {
  clearTimeout(timer);
  timer = undefined;
  if (waiting.size === 0) return;
  const due = [...waiting];
  waiting.clear();
  for (const draw of due) draw();
  busyUntil = Math.max(busyUntil, performance.now() + PILED_UP);
}

function runAfter(delay: number) {
  clearTimeout(timer);
  timer = setTimeout(runWaiting, delay);
}

// A key waits for any frame that is being drawn, and the next is never further off than just after one has shown.
addEventListener(
  "keydown",
  () => {
    busyUntil = performance.now() + TYPING;
    if (timer) runAfter(TYPING);
    requestAnimationFrame(() => runAfter(0));
  },
  true,
);

/** Draws streamed text at once, unless that would hold up a key or more text. A `draw` that waits runs once. */
export function pace(draw: () => void) {
  waiting.add(draw);
  const delay = busyUntil - performance.now();
  if (delay <= 0) runWaiting();
  else if (!timer) runAfter(delay);
}
