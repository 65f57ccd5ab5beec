// The log. Events say everything; a story keeps what a player would mention.

import { suitSign } from "./cards.js";
import { byId, capital, fill, html, listed, spaced } from "./dom.js";

const MOST_LINES = 600;
const ALWAYS = new Set(["say", "show", "reveal", "out", "back", "end"]);
const UNLESS_SAID = new Set(["roll", "piece", "flip", "shuffle"]);

const log = byId("log");
const atEnd = (height) => log.scrollHeight - log.scrollTop - height < 60;

// The log shrinks as the panels above it grow, and should keep its last line in sight.
let lastHeight = 0;
new ResizeObserver(() => {
  if (!lastHeight || atEnd(lastHeight)) log.scrollTop = log.scrollHeight;
  lastHeight = log.clientHeight;
}).observe(log);

function cardWords(box, name) {
  const { rank, suit } = box.cards.get(name) ?? {};
  return rank !== undefined && suitSign(suit) ? `${rank}${suitSign(suit)}` : box.words(name);
}

/** Sets suit signs into a sentence of the rules. */
export function polished(box, text) {
  return text.replace(/\b\w{2,3}\b/g, (word) =>
    box.cards.has(word) ? cardWords(box, word) : word,
  );
}

/** Cards that went the same way, one after another, as one event. */
export function bundled(events) {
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

function lines(box, events) {
  const said = events.some(({ kind }) => kind === "say");
  const mover = events[0].kind === "move" ? events[0].seat : null;
  return bundled(events).flatMap((event) => {
    if (event.kind === "move" && !said) {
      const values = Object.values(event.args).map((value) =>
        box.routes.has(value) ? box.routes.get(value).end : box.words(value),
      );
      return [[`${mover}: ${spaced(event.action)} ${values.join(", ")}`.trim(), "", mover]];
    }
    if (event.kind === "cards") {
      const toMe = box.me && box.parts(event.to).owner === box.me;
      if (!toMe && (said || !event.cards.length)) return [];
      const seen = event.cards.length && event.cards.length <= 13;
      const what = seen ? listed(event.cards) : `${event.count} card${event.count > 1 ? "s" : ""}`;
      return [[`${what} to ${box.words(event.to)}.`, "aside", mover]];
    }
    const told = ALWAYS.has(event.kind) || (UNLESS_SAID.has(event.kind) && !said);
    return told ? [[event.text, event.kind, mover]] : [];
  });
}

/** Adds events to the log, or if they are the whole history, starts it afresh. */
export function tell(box, events, whole) {
  const following = whole || atEnd(log.clientHeight);
  const moves = [];
  for (const event of events) {
    if (event.kind === "move" || moves.length === 0) moves.push([]);
    moves.at(-1).push(event);
  }
  if (whole) fill(log);
  for (const [sentence, kind, seat] of moves
    .slice(-MOST_LINES)
    .flatMap((move) => lines(box, move))) {
    const text = capital(polished(box, sentence));
    const last = log.lastElementChild;
    if (last?.textContent === text) last.dataset.times = Number(last.dataset.times ?? 1) + 1;
    else log.append(html("p", { class: kind, "--seat": box.colours.get(seat) }, text));
  }
  while (log.children.length > MOST_LINES) log.firstElementChild.remove();
  if (following) log.scrollTop = log.scrollHeight;
}
