// Runs the referee off the page's thread, so that a bot's thinking never holds the page up.

import { open, refusalFor } from "./local-referee.js";

const PAUSE = 800;

let opening;

async function read(name) {
  const reply = await fetch(new URL(`../${name}`, import.meta.url));
  if (!reply.ok) throw new Error(`${reply.url} gave status ${reply.status}`);
  return reply.arrayBuffer();
}

const publish = (state, record) => postMessage({ state, record });

onmessage = async ({ data: { route, given }, ports: [port] }) => {
  try {
    // The page asks for `table` again until it gets it, so a file that failed is tried anew.
    if (route === "table") opening = open({ ...given, pause: PAUSE }, read, publish);
    port.postMessage({ reply: (await opening).answer(route, given) });
  } catch (error) {
    port.postMessage({ refusal: refusalFor(error) });
  }
};
