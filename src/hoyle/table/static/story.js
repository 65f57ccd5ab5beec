// The log, which shows the story that the server tells.

import { call } from "./api.js";
import { cardWords, suitSign } from "./cards.js";
import { byId, capital, fill, html } from "./dom.js";
import { notify } from "./notices.js";

const MOST_LINES = 600;
const MOST_LATEST = 6;
const WORD = /[\p{L}\p{N}_]+/gu;

const [log, lines, button] = ["log", "lines", "earlier"].map(byId);

/** The lines that a long log has put away, and the referee's cursor for those before them. */
let [stowed, cursor] = [[], null];

// The log keeps its last line in sight as it changes size, unless the reader has scrolled back.
let [following, keptAt] = [true, 0];

export function keepUp() {
  if (!following) return;
  log.scrollTop = log.scrollHeight;
  keptAt = log.scrollTop;
}

// The event comes a frame late, by when the log may have shrunk without any scrolling.
log.addEventListener("scroll", () => {
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  following = isAtEnd || (following && log.scrollTop >= keptAt);
});
new ResizeObserver(keepUp).observe(log);

/** Sets suit signs into a sentence of the rules, and leaves people's names as they are. */
export function polished(box, text) {
  const people = [...box.players.values()].flatMap(({ name }) => name?.match(WORD) ?? []);
  return text.replace(WORD, (word) => {
    if (people.includes(word)) return word;
    if (box.cards.has(word) && word.length <= 3) return cardWords(box, word);
    return (box.suits.has(word) && !box.thing(word) && suitSign(word)) || word;
  });
}

function linesOf(box, { seat, sentences }) {
  return sentences.map(({ kind, text }) => {
    const style = { class: `told-${kind}`, "--seat": box.colours.get(seat) };
    return html("p", style, capital(polished(box, text)));
  });
}

/** Adds paragraphs of the story to the log, or if they are the whole of it, starts it afresh. */
export function tell(box, story, whole) {
  if (whole) [stowed, cursor, following] = [[], null, true];
  if (whole) fill(lines);
  for (const paragraph of story) {
    // What has happened since the viewer's own move stands out.
    const isOwn = !box.me || paragraph.seat === box.me;
    if (isOwn) for (const line of lines.querySelectorAll(".fresh")) line.classList.remove("fresh");
    for (const line of linesOf(box, paragraph)) lines.appendChild(line).classList.toggle("fresh", !isOwn);
  }
  const latest = [...lines.children].slice(-MOST_LATEST).map((line) => `${line.textContent} `);
  fill(byId("latest"), latest.length > 0 && html("p", {}, latest));
  while (following && lines.childElementCount > MOST_LINES) {
    stowed.push(lines.removeChild(lines.firstChild));
  }
  button.hidden = !stowed.length && cursor === null;
  keepUp();
}

/** Lets the reader bring back older parts of the story, a page at a time. */
export function offerEarlier(box, token, earlier = null) {
  async function fetched() {
    const before = cursor;
    const page = await call("table/history", { token, search: { before } });
    if (cursor !== before) return [];
    cursor = page.earlier;
    return page.story.flatMap((paragraph) => linesOf(box, paragraph));
  }
  button.onclick = async () => {
    const older = stowed.length ? stowed.splice(-MOST_LINES) : await fetched().catch((e) => notify(e.message));
    const below = log.scrollHeight - log.scrollTop;
    lines.prepend(...(older ?? []));
    button.hidden = !stowed.length && cursor === null;
    log.scrollTop = log.scrollHeight - below;
  };
  cursor = earlier;
  button.hidden = !stowed.length && cursor === null;
  keepUp();
}
