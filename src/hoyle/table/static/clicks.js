// Listens to the mouse, fingers and the keyboard, and tells the viewer's turn what they did.

import { step } from "./controls.js";
import { byId } from "./dom.js";
import { describe } from "./notices.js";

const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const DOUBLE_CLICK = { milliseconds: 350, pixels: 12 };
const FINGER = 12; // How far, in pixels, a tap may be from where it was aimed.

const main = document.querySelector("main");
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
let last = { timeStamp: -Infinity };
let touch = false;

/** The second half of a double click would fall on whatever the first has brought to that spot. */
function dropRepeat(event) {
  if (event.detail === 0 || event.target.closest("#zoom")) return; // The keyboard has no detail.
  const soon = event.timeStamp - last.timeStamp < DOUBLE_CLICK.milliseconds;
  if (event.detail === 2 || (soon && distance(event, last) < DOUBLE_CLICK.pixels)) {
    event.stopPropagation();
    event.preventDefault();
  } else last = event;
}

function middleOf(element) {
  const { x, y, width, height } = (element.querySelector(".halo") ?? element).getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Whether a finger may have been aimed at a lit neighbour. What lies on the same spot is none. */
function isCrowded(element, { x, y }) {
  const around = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => {
    const [dx, dy] = [Math.cos, Math.sin].map((axis) => FINGER * axis((n * Math.PI) / 4));
    return document.elementFromPoint(x + dx, y + dy)?.closest(".board .lit");
  });
  return around.some((other) => other && distance(middleOf(other), middleOf(element)) > 1);
}

/** Tells what a card does or what stands on a place. Gives whether a card's text is new in sight. */
function read(target) {
  const card = target.closest("[data-card]");
  const text = card?.querySelector(".text");
  const [before, hidden] = [byId("reading").textContent, text && !text.offsetParent];
  if (hidden) describe(text.textContent, card.dataset.words);
  else describe(target.closest(".board [data-key]")?.querySelector("title")?.textContent);
  return Boolean(hidden) && byId("reading").textContent !== before;
}

function click(turn, event) {
  const { target } = event;
  if (target.closest("#asking, #unpick, button.caption, button.chip")) return;
  const unread = read(target);
  const element = target.closest("[data-key], [data-move]");
  if (!element) return;
  const { key, move } = element.dataset;
  const zone = element.closest(".zone");
  const pile = zone?.dataset.key;
  if (key === pile && zone && !turn.takes(pile)) zone.querySelector("button.caption")?.click();
  const byFinger = touch && event.detail > 0;
  turn.click({
    key,
    move,
    pile,
    idle: Boolean(element.closest("[data-idle]")),
    touch: byFinger,
    crowded: byFinger && isCrowded(element, event),
    // A finger that taps a card with a name may only want to read it.
    reading: byFinger && unread && element.matches(".named"),
  });
}

function press(turn, event) {
  if (byId("dialog").open || event.target.matches("#log, select, .viewport")) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const activates = ["Enter", " "].includes(event.key);
  if (event.key === "Escape") return turn.clear();
  if (activates && event.repeat) event.preventDefault();
  else if (activates && event.target.matches("[role=button]")) click(turn, event);
  else if (event.key in ARROWS && main.dataset.stand === "due") step(ARROWS[event.key]);
  else return;
  event.preventDefault();
}

/** `turn` gives the `Turn` of whichever seat the page is showing. */
export function listen(turn) {
  main.addEventListener("pointerdown", ({ pointerType }) => (touch = pointerType === "touch"));
  document.addEventListener("click", dropRepeat, { capture: true });
  main.addEventListener("click", (event) => click(turn(), event));
  document.addEventListener("keydown", (event) => press(turn(), event));
  byId("hint").addEventListener("click", () => turn().hint());
  byId("help").addEventListener("click", () => turn().help());
  byId("take-back").addEventListener("click", () => turn().takeBack());
}
