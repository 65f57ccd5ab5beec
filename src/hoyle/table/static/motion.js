// Acts out events, between one view and the next.

import { pause } from "./api.js";
import { back, face } from "./cards.js";
import { die } from "./dice.js";
import { byId, html } from "./dom.js";

const MOST_ACTED = 24;

/** Cards that went the same way, one after another, as one event. */
function bundled(events) {
  const all = [];
  for (const event of events) {
    if (event.kind !== "card" && event.kind !== "cards") {
      all.push(event);
      continue;
    }
    const run = all.slice(all.findLastIndex(({ kind }) => kind !== "cards") + 1);
    let bundle = run.find(({ from, to }) => from === event.from && to === event.to);
    if (!bundle) all.push((bundle = { ...event, kind: "cards", count: 0, cards: [] }));
    bundle.count += event.count ?? 1;
    bundle.cards.push(...(event.cards ?? (event.card ? [event.card] : [])));
  }
  return all.filter(({ count }) => count !== 0);
}

export async function act(box, board, events, pace) {
  const flights = [];
  for (const event of bundled(events).slice(-MOST_ACTED)) {
    if (event.kind === "cards") {
      flights.push(fly(box, event, pace));
      await pause(70 * pace);
    } else if (event.kind === "piece") {
      await board.move(event, pace);
    } else if (event.kind === "roll") {
      flash(typeof event.value === "number" ? die(event.value) : event.text, 1100);
      await pause(450 * pace);
    }
  }
  await Promise.all(flights);
}

function flash(content, duration) {
  const shown = html("div", { class: "flash", "aria-hidden": "true" }, content);
  byId("stage").querySelector(".flash")?.remove();
  byId("stage").append(shown);
  const fading = shown.animate({ opacity: [0, 1, 1, 0], offset: [0, 0.08, 0.85, 1] }, duration);
  fading.onfinish = () => shown.remove();
}

function middleOf(zone) {
  const element = document.querySelector(`[data-zone="${CSS.escape(zone)}"]`);
  const box = element?.getBoundingClientRect();
  return box && `calc(${box.x + box.width / 2}px - 50%) calc(${box.y + box.height / 2}px - 50%)`;
}

async function fly(box, { from, to, cards }, pace) {
  const translate = [middleOf(from), middleOf(to)];
  if (!translate.every(Boolean)) return;
  const card = cards.length ? face(box, cards.at(-1)) : back();
  card.classList.add("flying");
  document.body.append(card);
  await card.animate({ translate }, { duration: 380 * pace, easing: "ease-in-out" }).finished;
  card.remove();
}
