// Everything beside the board: the players, the shared zones and variables, and one's own cards.

import { valuesOf } from "./box.js";
import { backs, face, pile, spread, suitSign } from "./cards.js";
import { byId, capital, fill, grouped, html, spaced } from "./dom.js";

const MOST_CHIPS = 48;

export function showDialog(title, ...content) {
  fill(byId("dialog-title"), title);
  fill(byId("dialog-body"), content);
  byId("dialog").showModal();
}

export class Panels {
  #box;
  #arrivals = new Map();

  constructor(box) {
    this.#box = box;
  }

  /** Notes the order in which cards came to each zone. */
  hear(events) {
    for (const { kind, to, card, cards } of events) {
      if (kind !== "card" && kind !== "cards") continue;
      this.#arrivals.set(to, [...(this.#arrivals.get(to) ?? []), ...(cards ?? [card])].slice(-20));
    }
  }

  show(view, moves) {
    const box = this.#box;
    const described = (object) =>
      Object.entries(object).map(([name, value]) => ({ name, value, ...box.parts(name) }));
    const zones = grouped(described(view.zones), ({ owner }) => owner);
    const variables = grouped(
      described(view.vars).filter((v) => !v.place),
      ({ owner }) => owner,
    );
    const offered = moves.flatMap(({ args }) => args.filter(({ sort }) => sort === "card"));
    const names = new Set(offered.map(({ value }) => value));

    const own = (box.me && zones.get(box.me)) || [];
    const held = own.filter(({ name, value }) => value.cards.length && !box.zones.get(name).public);
    const source = sourceOf([...own, ...[...zones.values()].flat()], names);
    const atHand = source && !held.includes(source) ? [source, ...held] : held;
    fill(
      byId("hand"),
      atHand.map((zone) => this.#held(zone, view, source, atHand.length)),
    );

    const shared = variables.get(null) ?? [];
    const isCard = ({ value }) => box.cards.has(value) && !box.places.has(value);
    const cards = shared
      .filter(isCard)
      .map(({ base, value }) =>
        html("div", { class: "zone" }, face(box, value), html("span", {}, base)),
      );
    const piles = (zones.get(null) ?? []).map((zone) => this.#pile(zone));
    const chips = this.#chips(shared.filter((variable) => !isCard(variable)));
    fill(byId("commons"), html("div", { class: "piles" }, piles, cards), chips);

    const seat = (name) => this.#seat(name, view, zones.get(name) ?? [], variables.get(name) ?? []);
    fill(byId("seats"), [...box.seats.keys()].map(seat));
  }

  #held(zone, view, source, zones) {
    const active = !source || zone === source;
    const picked = active ? view.prompt?.picked : [];
    return html(
      "div",
      { class: "held", "data-zone": zone.name, "data-idle": !active },
      spread(this.#box, zone.value.cards, picked),
      zones > 1 && html("small", {}, capital(zone.base)),
    );
  }

  #look({ name, value }) {
    const [box, title] = [this.#box, capital(this.#box.words(name))];
    return () => showDialog(title, html("div", { inert: true }, spread(box, value.cards)));
  }

  #pile(zone) {
    const { name, base, rest, value } = zone;
    const open = value.cards.length > 0;
    return html(
      open ? "button" : "div",
      { class: "zone", "data-zone": name, onclick: open && this.#look(zone) },
      pile(this.#box, value, this.#arrivals.get(name)),
      html("span", {}, `${base} ${rest} `, html("b", {}, value.count)),
    );
  }

  #seat(seat, view, zones, variables) {
    const box = this.#box;
    const { name, bot } = box.players.get(seat);
    const team = box.teams.find((seats) => seats.includes(seat)).filter((other) => other !== seat);
    const notes = [
      name && spaced(seat),
      seat === box.me && "you",
      bot && "bot",
      team.length && `with ${team.map((other) => box.who(other)).join(", ")}`,
    ];
    const counts = zones.map((zone) => {
      const { count, cards } = zone.value;
      const open = cards.length > 0 && (seat !== box.me || box.zones.get(zone.name).public);
      return html(
        open ? "button" : "span",
        {
          class: count ? "chip" : "unused",
          "data-zone": zone.name,
          onclick: open && this.#look(zone),
        },
        count > 0 && [!open && backs(count), `${zone.base} ${zone.rest} `, html("b", {}, count)],
      );
    });
    const stand = view.winners.includes(seat) ? "won" : view.to_move.includes(seat) ? "due" : "";
    return html(
      "div",
      { class: `seat ${stand}`, "--seat": box.colours.get(seat) },
      html(
        "div",
        { class: "who", "data-key": `seat:${seat}`, "aria-label": box.who(seat) },
        html("b", {}, name || capital(spaced(seat))),
        html("small", {}, notes.filter(Boolean).join(" · ")),
        view.scores && html("span", { class: "score", title: "Score" }, view.scores[seat]),
      ),
      html("div", { class: "chips" }, counts),
      this.#chips(variables),
    );
  }

  #chips(variables) {
    const set = variables.filter(({ value }) => value !== false && value !== null);
    const chips = [...grouped(set, ({ base }) => base)].map(([base, alike]) => {
      if (alike.every(({ value, rest }) => value === true && rest)) return this.#roll(base, alike);
      return alike.slice(0, MOST_CHIPS).map(({ rest, value }) => {
        const words = this.#box.seats.has(value) ? this.#box.who(value) : this.#box.words(value);
        const shown = value !== true && html("b", {}, suitSign(value) ?? words);
        return html("span", { class: "chip" }, `${base} ${rest} `, shown);
      });
    });
    return html("div", { class: "chips" }, chips);
  }

  /** The things whose flag is set, with the total of each column of numbers that they all have. */
  #roll(base, flags) {
    const things = flags.map(({ thing }) => new Map(valuesOf(this.#box.thing(thing))));
    const columns = [...things[0].keys()].filter((column) => things.every((t) => t.has(column)));
    const totals = columns.map((column) => {
      const total = things.reduce((sum, thing) => sum + thing.get(column), 0);
      return html("span", { class: "chip" }, `${spaced(column)} `, html("b", {}, total));
    });
    return [totals, html("small", {}, `${base}: ${flags.map(({ rest }) => rest).join(", ")}`)];
  }
}

/** A move names a card but not its zone. A zone that has just the offered cards is the best guess. */
function sourceOf(zones, names) {
  const kinds = ({ value }) => new Set(value.cards.map(({ name }) => name));
  const holding = zones.filter((zone) => names.size && [...names].every((n) => kinds(zone).has(n)));
  const own = holding.filter(({ owner }) => owner === holding[0].owner);
  return own.findLast((zone) => kinds(zone).size === names.size) ?? holding[0];
}
