// The table's page: follows the game, and sends this seat's moves.

import { call, follow, pause } from "./api.js";
import { Board } from "./board.js";
import { Box, textOf } from "./box.js";
import { texts } from "./cards.js";
import { Choice, nameOf } from "./choosing.js";
import { keepingFocus, labelOf, showChoice, showHint, step } from "./controls.js";
import { byId, capital, fill, html } from "./dom.js";
import { linkList, remembered } from "./links.js";
import { act } from "./motion.js";
import { Panels, showDialog } from "./panels.js";
import { whyNot } from "./reasons.js";
import { polished, tell } from "./story.js";
import { listed, noun, query, say, translate } from "./words.js";

const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const PATIENCE = 400;

const token = location.hash.slice(1);
const main = document.querySelector("main");
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const waiting = [];
let table, box, board, panels, state, choice;
let sending = false;

function warn(message) {
  fill(byId("connection"), message).hidden = !message;
}

function notify(message, kind = "refusal") {
  fill(byId("notice"), message && capital(polished(box, message))).className = kind;
}

/** Puts a card's text where it can be read, unless it is already in sight on the card. */
function read(card) {
  const name = card?.dataset.card;
  const text = !card?.querySelector(".text")?.offsetParent && textOf(box.cards.get(name));
  fill(byId("reading"), text && [html("b", {}, polished(box, noun(name))), ` ${text}`]);
}

async function receive(next) {
  warn(null);
  if (waiting.push(next) > 1) return;
  main.setAttribute("aria-busy", "true");
  for (; waiting.length; waiting.shift()) {
    const [{ events, story, whole }] = waiting;
    const foreseen = waiting.length === 1 && foresee(waiting[0]);
    tell(box, story, whole);
    panels.hear(events);
    if (!whole && !calm.matches && waiting.length < 5) {
      // A view that is drawn without its animation is better than none.
      await act(box, board, events, waiting.length > 1 ? 0.5 : 1).catch(reportError);
    }
    await Promise.race([foreseen, pause(PATIENCE)]);
    keepingFocus(() => show(waiting[0]));
  }
  main.removeAttribute("aria-busy");
}

/** Fetches where the moves would lead. The game can be played without, so a failure is let go. */
async function foresee(next) {
  const hasPiles = [...box.zones.values()].some(({ ordered }) => ordered);
  if (!next.moves.length || !(box.pieces.size || hasPiles)) return;
  const reply = await call("table/previews", { token }).catch(() => null);
  if (reply?.version !== next.version) return;
  next.foreseen = reply;
  if (state === next && !sending) keepingFocus(() => show(next));
}

function show(next) {
  const asked = ({ moves }) => JSON.stringify(moves);
  const unchanged = state && !sending && asked(state) === asked(next);
  const picked = unchanged ? choice.picked : [];
  [state, sending] = [next, false];
  const { view, moves } = state;
  choice = new Choice(box, view, moves, state.foreseen);
  if (picked.every((key) => choice.knows(key))) choice.picked = picked;
  board?.show(view);
  panels.show(view, choice);
  drawChoice();
  if (!unchanged) read(null);
  if (!unchanged || state.trouble) notify(state.trouble);
  fill(byId("prompt"), capital(promptFor(view)));
  byId("hint").hidden = moves.length < 2;
  byId("take-back").hidden = !state.can_take_back;
  main.dataset.version = state.version;
  main.dataset.stand = view.over ? "over" : moves.length ? "due" : "waiting";
  document.title = `${moves.length ? `● ${say("your_move")} · ` : ""}${table.components.title}`;
}

const scoreOf = (scores) => scores[box.me] ?? Math.max(...Object.values(scores));

function promptFor({ over, result, scores, winners, to_move, prompt }) {
  const names = (seats) => listed(seats.map((seat) => box.who(seat)));
  if (prompt) return polished(box, prompt.text);
  if (!over) return say("waiting", { seats: names(to_move) });
  if (result === "scored") return say("scored", { score: scoreOf(scores) });
  if (winners.length === 0) return say(result === "lost" ? "all_lose" : "drawn");
  if (winners.length === 1 && winners[0] === box.me) return say("you_win");
  return say(winners.length > 1 ? "win" : "wins", { seat: names(winners), seats: names(winners) });
}

function drawChoice() {
  showChoice(box, board, choice, state.view.prompt?.actions ?? {}, { play, explain, clear });
}

function clear() {
  choice.picked = [];
  keepingFocus(drawChoice);
}

async function send(path, body) {
  if (sending) return;
  sending = true;
  main.setAttribute("aria-busy", "true");
  try {
    await call(`table/${path}`, { token, body: { version: state.version, ...body } });
  } catch (refusal) {
    sending = false;
    if (!waiting.length) main.removeAttribute("aria-busy");
    clear();
    notify(refusal.message);
  }
}

const play = (move) => send("moves", { move: move.text });

async function explain(key) {
  const { version, view } = state;
  const reason = await whyNot(token, box, choice, Object.keys(view.prompt.actions), key);
  if (state.version === version) notify(reason);
}

/** A piece covers its place, and a card its pile, so a click on either may mean the other. */
function meaning(element) {
  const { key } = element.dataset;
  const pile = element.closest(".zone")?.dataset.key;
  const { pieces } = state.view;
  const standing = Object.keys(pieces).filter((piece) => `place:${pieces[piece].at}` === key);
  const beneath = key.startsWith("piece:") ? [`place:${pieces[nameOf(key)].at}`] : [];
  const keys = [key, pile, ...beneath, ...standing.map((piece) => `piece:${piece}`)];
  const lit = choice.lit;
  return choice.picked.includes(key) ? key : (keys.find((other) => lit.has(other)) ?? key);
}

const look = (zone) => zone.querySelector("button.caption")?.click();

function click({ target }) {
  if (!state || target.closest(".caption:is(button)")) return;
  read(target.closest("[data-card]"));
  const element = target.closest("[data-key]");
  const key = element && meaning(element);
  if (!key || !state.view.prompt || sending) return key?.startsWith("zone:") && look(element);
  const idle = element.closest("[data-idle]");
  if (idle || !choice.knows(key)) {
    if (key.startsWith("zone:")) look(element);
    else if (idle) notify(say("not_on_offer"));
    else if (!key.startsWith("seat:")) explain(key);
    return;
  }
  notify(null);
  const move = choice.pick(key);
  if (move) play(move);
  else keepingFocus(drawChoice);
}

function press(event) {
  if (!state || byId("dialog").open || event.target === byId("log")) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") return clear();
  if (event.key in ARROWS && state.moves.length) step(ARROWS[event.key]);
  else if (["Enter", " "].includes(event.key) && event.target.matches("[role=button]"))
    click(event);
  else return;
  event.preventDefault();
}

async function hint() {
  notify(say("thinking"), "advice");
  try {
    const { version, move } = await call("table/hint", { token });
    if (version !== state.version) return notify(null);
    clear();
    notify(say("hinted", { move: labelOf(box, move) }), "advice");
    showHint(choice, move);
  } catch (refusal) {
    notify(refusal.message);
  }
}

function invite() {
  const known = remembered().find(({ watch }) => watch === table.watch);
  const note = html("p", {}, say(known ? "send_links" : "watch_link"));
  showDialog(say("invite"), note, linkList(known ?? { seats: [], watch: table.watch }));
}

function lay() {
  box = new Box(table);
  panels = new Panels(box);
  board = box.places.size ? new Board(box) : null;
  fill(byId("stage"), board ? board.element : [byId("seats"), byId("commons")]);
  document.body.className = board ? box.board.surface : "boardless";
  fill(byId("title"), table.components.title);
  fill(byId("variants"), [...table.variants, ...(box.me ? [] : [say("watching")])].join(" · "));
  byId("rulebook").href = `rulebook/${table.watch}${query}`;
  byId("cards").hidden = ![...box.cards.values()].some(textOf);
  const showCards = () => showDialog(say("cards"), texts(box, box.cards.keys()));
  byId("cards").addEventListener("click", showCards);
  byId("invite").addEventListener("click", invite);
  byId("hint").addEventListener("click", hint);
  byId("take-back").addEventListener("click", () => send("take-back"));
  main.addEventListener("click", click);
  document.addEventListener("keydown", press);
  main.hidden = false;
}

document.querySelector("nav").append(translate());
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
  lay();
  follow(token, receive, ({ message }) => warn(say("retrying", { problem: message })));
}
