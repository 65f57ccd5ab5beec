// The log, which shows the story that the server tells.

import { suitSign } from "./cards.js";
import { byId, capital, fill, html } from "./dom.js";

const MOST_LINES = 600;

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

/** Adds paragraphs of the story to the log, or if they are the whole of it, starts it afresh. */
export function tell(box, story, whole) {
  const following = whole || atEnd(log.clientHeight);
  if (whole) fill(log);
  for (const { seat, sentences } of story.slice(-MOST_LINES)) {
    for (const { kind, text } of sentences) {
      const style = { class: `told-${kind}`, "--seat": box.colours.get(seat) };
      log.append(html("p", style, capital(polished(box, text))));
    }
  }
  while (log.children.length > MOST_LINES) log.firstElementChild.remove();
  if (following) log.scrollTop = log.scrollHeight;
}
