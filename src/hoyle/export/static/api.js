// Stands in for the table's own api.js, which is server.js here: the referee is in a worker.

import {
  forgetGame,
  keepGame,
  keyOf,
  savedGame,
  savedGames,
  setupOf,
  tokenFor,
} from "./local-games.js";
import { showCurtain, showHandover } from "./local-handover.js";
import { Refusal } from "./server.js";
import { say } from "./words.js";

export * from "./server.js";

export const linkFor = (token) => new URL(`play.html#${token}`, location.href).href;

let worker, table;

export async function call(route, { token, body, search } = {}) {
  if (route === "table/again") return { token: tokenFor(setupOf(token)) };
  if (route !== "table") return ask(route, { ...body, ...search });
  if (!token) location.replace("./");
  try {
    return (table ??= await ask(route, { ...setupOf(token), save: savedGame(token)?.save }));
  } catch (refusal) {
    // The page stops asking only where there is no table.
    throw Object.assign(refusal, refusal.error === "other_rules" && { error: "no_table" });
  }
}

function ask(route, given = {}) {
  worker ??= new Worker(new URL("local-worker.js", import.meta.url), { type: "module" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ route, given }, [port2]);
  return new Promise((resolve, reject) => {
    worker.onerror = () => {
      worker = null;
      reject(new Refusal({ error: "lost" }));
    };
    port1.onmessage = ({ data: { reply, refusal } }) => {
      port1.close();
      if (refusal) reject(new Refusal(refusal));
      else resolve(reply);
    };
  });
}

/** Gives each state to the page, and keeps the game. It never returns. */
export async function follow(token, onState) {
  for (const game of savedGames()) if (game.over && game.token !== token) forgetGame(game.token);
  worker.onmessage = ({ data: { state, record } }) => {
    if (record && !keepGame(token, record)) state.trouble ??= say("not_kept");
    showHandover(table, state, (to) => ask("table/pass", { to }));
    onState(state);
  };
  addEventListener(
    "storage",
    ({ key, newValue }) => key === keyOf(token) && newValue && yieldGame(),
  );
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  await ask("table/follow");
  await new Promise(() => {});
}

/** Two tabs would play on in different ways, so the game goes to the one that opened it last. */
function yieldGame() {
  worker.terminate();
  showCurtain(say("other_tab"), say("carry_on"), () => location.reload());
}
