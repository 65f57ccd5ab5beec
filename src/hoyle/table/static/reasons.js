// Finds out why a click makes no move, by asking the server about each move that it could mean.

import { call } from "./api.js";
import { nameOf } from "./choosing.js";
import { capital } from "./dom.js";
import { say } from "./words.js";

const NO_REASON = ["unknown_move", "ambiguous_move"];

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

export async function whyNot(token, box, choice, offered, key) {
  const name = nameOf(key);
  if (key.startsWith("action:")) {
    return (await refusalOf(token, [name]))?.message ?? say("not_now");
  }
  if (key.startsWith("card/") && choice.picked.length === 0) {
    const refusal = await refusalOf(token, [name]);
    if (refusal) return refusal.message;
  }
  const picked = choice.picked.filter((other) => !other.startsWith("action:")).map(nameOf);
  const narrowed = new Set(choice.options.map(({ move }) => move.action));
  const actions = choice.picked.length ? [...narrowed] : offered;

  async function reason(action) {
    const refusal = await refusalOf(token, [action, ...picked, meant(box, choice, action, name)]);
    if (!refusal || actions.length === 1) return refusal?.message;
    // Among several actions, leave out those that take no such thing or are barred in any case.
    if (refusal.rule === action) return null;
    if (refusal.message.includes(box.words(name))) return refusal.message;
    const anyhow = await refusalOf(token, [action]);
    return anyhow?.message === refusal.message ? null : refusal.message;
  }

  const reasons = new Set((await Promise.all(actions.map(reason))).filter(Boolean));
  const otherwise = say("no_move_with", { thing: box.words(name) });
  return [...reasons].map(capital).join(" ") || otherwise;
}
