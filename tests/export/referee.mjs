// Plays an exported page's game with no browser: the people move at random, and pass the device.
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

const [folder, { players, moves }] = [process.argv[2], JSON.parse(process.argv[3])];
const { open } = await import(pathToFileURL(`${folder}/static/local-referee.js`));

const heard = [];
let [state, save, wake] = [];
function publish(next, record) {
  [state, save] = [next, record?.save ?? save];
  heard.push({ ...next, save });
  wake?.();
}

const read = (name) => readFile(`${folder}/${name}`);
const referee = await open({ players, pause: 0 }, read, publish);
referee.answer("table/follow", {});
for (let [made, luck] = [0, 1]; made < moves && !state.view.over && !state.trouble;) {
  if (state.next) referee.answer("table/pass", { to: state.next });
  else if (state.moves.length === 0) await new Promise((done) => (wake = done));
  else {
    heard.at(-1).previews = referee.answer("table/previews", {});
    luck = (luck * 48271) % (2 ** 31 - 1);
    const { text } = state.moves[luck % state.moves.length];
    referee.answer("table/moves", { version: state.version, move: text });
    made += 1;
  }
}
referee.answer("table/follow", {});
const pages = [state];
while (pages[0].earlier)
  pages.unshift(referee.answer("table/history", { before: pages[0].earlier }));
process.stdout.write(JSON.stringify({ heard, pages }), () => process.exit());
