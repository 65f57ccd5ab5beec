// The table's page: follows the game, and draws each state of it.

import { call, follow, pause } from "./api.js";
import { Board } from "./board.js";
import { Box } from "./box.js";
import { listen } from "./clicks.js";
import { keepingFocus } from "./controls.js";
import { byId, capital, fill } from "./dom.js";
import { outcomeOf, showResult } from "./ending.js";
import { layHeader, showTurnInTab } from "./header.js";
import { visited } from "./links.js";
import { act } from "./motion.js";
import { notify, warn } from "./notices.js";
import { Panels } from "./panels.js";
import { Recap } from "./recap.js";
import { showSeating } from "./seating.js";
import { keepUp, offerEarlier, polished, tell } from "./story.js";
import { Turn } from "./turn.js";
import { listed, say, translate } from "./words.js";
import { zoomable } from "./zoom.js";

const PATIENCE = 400;

const token = location.hash.slice(1);
const main = document.querySelector("main");
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const waiting = [];
let table, box, board, panels, recap, turn;

async function receive(next) {
  warn(null);
  if (waiting.push(next) > 1) return;
  main.setAttribute("aria-busy", "true");
  for (; waiting.length; waiting.shift()) await take(waiting[0]).catch(reportError);
  main.removeAttribute("aria-busy");
}

async function take(state) {
  const { events, story, whole, seat = table.seat } = state;
  // Where a device is passed round, one page shows each seat in turn.
  if (seat !== table.seat) lay({ ...table, seat });
  const foreseen = turn.foresee(state, waiting.length === 1);
  tell(box, story, whole);
  if (whole) offerEarlier(box, token, state.earlier);
  panels.hear(events);
  recap.hear(events, whole);
  if (!whole && !calm.matches && !document.hidden && waiting.length < 5) {
    // A view that is drawn without its animation is better than none.
    await act(box, board, events, waiting.length > 1 ? 0.5 : 1).catch(reportError);
  }
  board?.hear(events, whole);
  await Promise.race([foreseen, pause(PATIENCE)]);
  keepingFocus(() => show(state));
}

function show(state) {
  const { view, moves, version, players } = state;
  if (players) box.seat(players);
  board?.show(view);
  recap.show();
  fill(byId("prompt"), capital(promptFor(view)));
  showResult(box, state, token, table);
  showSeating(box, view, token, table);
  byId("hint").hidden = moves.length < 2;
  byId("help").hidden = !moves.length;
  byId("take-back").hidden = !state.can_take_back || view.over;
  byId("resign").hidden = !box.me || view.over || Boolean(view.resigned?.includes(box.me));
  main.dataset.version = version;
  main.dataset.stand = view.over ? "over" : moves.length ? "due" : "waiting";
  showTurnInTab(table, main.dataset.stand);
  turn.show(state);
  keepUp();
  if (state.trouble) notify(state.trouble);
}

function promptFor(view) {
  if (view.prompt) return polished(box, view.prompt.text);
  if (view.over) return outcomeOf(box, view);
  return say("waiting", { seats: listed(view.to_move.map((seat) => box.who(seat))) });
}

function lay(described) {
  table = described;
  box = new Box(table);
  board = box.places.size ? new Board(box) : null;
  panels = new Panels(box, board);
  recap = new Recap(box);
  turn = new Turn(box, board, panels, token);
  fill(byId("stage"), board ? zoomable(board.element) : ["seats", "commons", "recap"].map(byId));
  document.body.className = board ? `boarded ${box.board.surface}` : "boardless";
  document.body.classList.toggle("carded", box.zones.size > 0);
  layHeader(box, token, table);
  main.hidden = false;
}

byId("links").append(translate());
addEventListener("hashchange", () => location.reload());
while (!table) {
  try {
    table = await call("table", { token });
  } catch (refusal) {
    warn(refusal.message);
    if (["no_table", "no_token"].includes(refusal.error)) break;
    await pause(2000);
  }
}
if (table) {
  lay(table);
  listen(() => turn);
  if (table.watch) visited(token, table);
  await follow(token, receive, ({ message }) => warn(say("retrying", { problem: message })));
  warn(say("table_gone"));
}
