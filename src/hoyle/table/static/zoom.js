// Lets a board be enlarged within its frame: by buttons, by a pinch, or by Ctrl and the wheel.

import { byId, html } from "./dom.js";

const MOST = 5;
const STEP = 1.6;

const gap = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** Gives the frame, with the board in it. */
export function zoomable(board) {
  const { width, height } = board.viewBox.baseVal;
  const frame = html("div", { class: "viewport", "--shape": width / height }, board);
  let [zoom, pinch] = [1, 0];

  /** Keeps the part of the board that is under some points where it is, or else the middle. */
  function scale(by, ...points) {
    const area = frame.getBoundingClientRect();
    const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    const x = points.length ? mean("clientX") - area.x : area.width / 2;
    const y = points.length ? mean("clientY") - area.y : area.height / 2;
    const { scrollLeft, scrollTop } = frame;
    const next = Math.min(MOST, Math.max(1, zoom * by));
    frame.style.setProperty("--zoom", next);
    frame.scrollTo(((scrollLeft + x) * next) / zoom - x, ((scrollTop + y) * next) / zoom - y);
    zoom = next;
    [byId("zoom-out").disabled, byId("zoom-in").disabled] = [zoom === 1, zoom === MOST];
  }

  function onTouch({ type, touches }) {
    if (touches.length !== 2) return;
    if (type === "touchmove" && pinch) scale(gap(touches) / pinch, ...touches);
    pinch = gap(touches);
  }

  function onWheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    scale(STEP ** Math.max(-1, Math.min(1, -event.deltaY / 50)), event);
  }

  for (const type of ["touchstart", "touchmove"]) frame.addEventListener(type, onTouch, { passive: true });
  frame.addEventListener("wheel", onWheel, { passive: false });
  byId("zoom-in").onclick = () => scale(STEP);
  byId("zoom-out").onclick = () => scale(1 / STEP);
  byId("zoom").hidden = false;
  scale(1);
  return frame;
}
