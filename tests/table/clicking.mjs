// Tries every sequence of clicks in some positions, with the page's own modules and no browser.
// Reads a game from the standard input, and writes each sequence that plays a move.

import { readFileSync } from "node:fs";

Object.assign(globalThis, {
  location: { search: "" },
  CSS: { supports: () => false },
  fetch: async () => Response.json({ texts: {} }),
});
const load = (name) => import(new URL(`${name}.js`, process.argv[2]));
const [{ Box }, { Choice, meanings }, { menuOf }, { cardKey, kindOf }] = await Promise.all(
  ["box", "choosing", "menu", "options"].map(load),
);

/** All that a page could draw for a view, whether or not it is lit. */
function thingsIn(box, view) {
  const cards = Object.entries(view.zones).flatMap(([zone, { cards, copies }]) => {
    const pile = box.names.get(zone).owner ? undefined : `zone:${zone}`;
    const keys = copies?.map(({ card }, n) => cardKey(box, zone, card, n + 1));
    const seen = keys?.filter((_, n) => !pile || copies[n].card);
    // An unseen card in a pile means no more than the pile does.
    const all = seen ?? [...new Set(cards.map(({ name }) => cardKey(box, zone, name)))];
    return [...all, ...(pile ? [pile] : [])].map((key) => ({ key, pile }));
  });
  const names = {
    piece: Object.keys(view.pieces).filter((piece) => view.pieces[piece].at),
    place: [...box.places.keys()],
    link: (box.board.named_links ?? []).map(({ name }) => name),
    seat: [...box.seats.keys()],
  };
  const others = Object.entries(names).flatMap(([sort, all]) => all.map((name) => `${sort}:${name}`));
  return [...cards, ...others.map((key) => ({ key }))];
}

function explore(components, { view, moves, previews }) {
  const box = new Box({ components, players: [], seat: view.seat });
  const [choice, things] = [new Choice(box, view, moves, previews), thingsIn(box, view)];
  const found = { played: [], by_button: [], dropped: [], dead: [] };
  const [queue, seen] = [[{ picks: [], clicks: [] }], new Set(["[]"])];
  for (const { picks, clicks } of queue) {
    choice.picks = picks;
    const { lit } = choice;
    const drawn = new Set(things.map(({ key }) => key).filter((key) => lit.has(key)));
    const buttons = menuOf(choice, Object.keys(view.prompt.actions), drawn);
    found.by_button.push(...buttons.filter((b) => b.option && !b.key).map((b) => b.option.move.text));
    for (const thing of [...things, ...buttons.filter(({ key }) => key)]) {
      choice.picks = picks;
      const taken = choice.click(meanings(choice, view, thing.key, thing));
      // Each pick is remembered by the thing that was clicked for it.
      const kept = clicks.filter((_, n) => choice.picks.includes(picks[n]));
      const now = choice.picks.every((pick) => picks.includes(pick)) ? kept : [...kept, thing.key];
      if (!taken && lit.has(thing.key)) found.dead.push([...clicks, thing.key]);
      if (taken?.move) found.played.push([taken.again ? clicks : [...clicks, thing.key], taken.move.text]);
      else if (kept.length < clicks.length) {
        const first = picks.find((pick) => !choice.picks.includes(pick));
        const kinds = meanings(choice, view, thing.key, { ...thing, touch: true }).map(kindOf);
        if (!taken || !first.some((key) => kinds.includes(kindOf(key)))) {
          found.dropped.push([...clicks, thing.key]);
        }
      }
      const state = JSON.stringify(choice.picks);
      if (!taken?.move && !seen.has(state) && seen.add(state)) queue.push({ picks: choice.picks, clicks: now });
    }
  }
  return found;
}

const { components, positions } = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(positions.map((position) => explore(components, position))));
