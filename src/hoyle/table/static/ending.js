// The end of a game: who won and why, the scores, and a way to play again.

import { linkFor } from "./api.js";
import { byId, capital, fill, html } from "./dom.js";
import { playAgain } from "./links.js";
import { notify } from "./notices.js";
import { listed, say } from "./words.js";

export function outcomeOf(box, { result, scores, winners }) {
  const names = listed(winners.map((seat) => box.who(seat)));
  if (result === "scored") {
    return say("scored", { score: scores[box.me] ?? Math.max(...Object.values(scores)) });
  }
  if (winners.length === 0) return say(result === "lost" ? "all_lose" : "drawn");
  if (winners.length === 1 && winners[0] === box.me) return say("you_win");
  return say(winners.length > 1 ? "win" : "wins", { seat: names, seats: names });
}

/** A row for each seat, from the best down, with its figures and any score. */
function standings(box, { scores, winners, figures }) {
  const merit = (seat) => [winners.includes(seat), scores?.[seat] ?? 0];
  const seats = [...box.seats.keys()].sort((a, b) => merit(b)[0] - merit(a)[0] || merit(b)[1] - merit(a)[1]);
  const rows = seats.map((seat) => {
    const own = Object.values(figures).filter((f) => f.about === "seat" && f.subject === seat);
    return html(
      "tr",
      { "--seat": box.colours.get(seat) },
      html("th", { scope: "row" }, capital(box.who(seat)), winners.includes(seat) && " ★"),
      html("td", {}, own.map(({ text }) => text).join(", ")),
      scores && html("td", { class: "score" }, scores[seat]),
    );
  });
  const head = scores && html("tr", {}, html("td", { colspan: 2 }), html("th", {}, say("score")));
  return html("table", {}, head, rows);
}

export function showResult(box, { view, events, again }, token, table) {
  if (!view.over) return fill(byId("result"));
  async function onclick() {
    try {
      location.href = linkFor(await playAgain(token, table));
    } catch ({ message }) {
      notify(message);
    }
  }
  const why = events.findLast(({ kind }) => kind === "end")?.text ?? byId("why")?.textContent;
  const mayBegin = box.me || again || [...box.players.values()].every(({ bot }) => bot);
  const button = { id: "again", class: "primary", onclick };
  fill(
    byId("result"),
    why && html("p", { id: "why" }, capital(why.replace(outcomeOf(box, view), "").trim())),
    standings(box, view),
    again && html("p", {}, say("again_begun")),
    mayBegin && html("button", button, say(box.me ? "play_again" : "watch_again")),
  );
}
