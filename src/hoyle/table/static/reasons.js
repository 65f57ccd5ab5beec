// Finds out why a click makes no move, by asking the referee about each move that it could mean.

import { call } from "./api.js";
import { keyWords, pickedWords } from "./controls.js";
import { capital } from "./dom.js";
import { kindOf, nameOf } from "./options.js";
import { polished } from "./story.js";
import { say } from "./words.js";

const NO_REASON = ["unknown_move", "ambiguous_move"];
const NO_ARGUMENT = ["action", "move", "zone"];

async function refusalOf(token, words) {
  const body = { move: words.join(" ") };
  const reply = await call("table/why-not", { token, body }).catch((refusal) => refusal);
  return reply.error && !NO_REASON.includes(reply.rule) ? reply : null;
}

/** Where an action's moves are routes, a click on a place means the shortest route to it. */
function meant(box, choice, action, name) {
  const sample = choice.all.find(({ move }) => move.action === action);
  const start = box.routes.get(
    sample?.move.args.find(({ sort }) => sort === "route")?.value,
  )?.start;
  const routes = [...box.routes.values()].filter((r) => r.start === start && r.end === name);
  const lengths = routes.map((route) => route.length);
  return routes[lengths.indexOf(Math.min(...lengths))]?.name ?? name;
}

/** The rules' own reasons, if they have any. */
async function reasons(token, box, choice, offered, key) {
  const name = nameOf(key);
  if (kindOf(key) === "zone") return [];
  if (kindOf(key) === "action" || (kindOf(key) === "card" && choice.picks.length === 0)) {
    const refusal = await refusalOf(token, [name]);
    if (refusal || kindOf(key) === "action") return [refusal?.message ?? say("not_now")];
  }
  const keys = [...choice.picked.map(([first]) => first), key];
  // A card that is clicked after another takes its place, and a move names its card first.
  const card = keys.findLast((other) => kindOf(other) === "card");
  const things = keys.filter((other) => ![...NO_ARGUMENT, "card"].includes(kindOf(other)));
  const narrowed = new Set(choice.options.map(({ move }) => move.action));
  const actions = choice.picks.length && key !== card ? [...narrowed] : offered;

  async function reason(action) {
    const names = [...(card ? [card] : []), ...things].map(nameOf);
    const refusal = await refusalOf(token, [action, ...names.map((n) => meant(box, choice, action, n))]);
    if (!refusal || actions.length === 1) return refusal?.message;
    // Among several actions, leave out those that take no such thing or are barred in any case.
    if (refusal.rule === action) return null;
    if (refusal.message.includes(box.words(name))) return refusal.message;
    const anyhow = await refusalOf(token, [action]);
    return anyhow?.message === refusal.message ? null : refusal.message;
  }

  return Promise.all(actions.map(reason));
}

/** `actions` has the sentence of each action on offer. */
export async function whyNot(token, box, choice, actions, key) {
  const values = { thing: keyWords(box, key), picked: pickedWords(box, choice) };
  const found = new Set((await reasons(token, box, choice, Object.keys(actions), key)).filter(Boolean));
  const otherwise = say(values.picked ? "no_move_after" : "no_move_with", values);
  return polished(box, [...found].map(capital).join(" ")) || otherwise;
}
