// Everything beside the board: the players, the shared zones and variables, and one's own cards.

import { backs, cardWords, face, pile, spread, suitSign, texts } from "./cards.js";
import { isLaidOut, laidOut, row } from "./copies.js";
import { die } from "./dice.js";
import { showDialog } from "./dialogs.js";
import { byId, capital, fill, grouped, html } from "./dom.js";
import { cardKey } from "./options.js";
import { sorted, sortButton } from "./sorting.js";
import { polished } from "./story.js";
import { listed, noun, say } from "./words.js";

const MOST_CHIPS = 48;
const MOST_HELD_UP = 8;
const MOST_LISTED = 7;
const MARGIN = 12; // Pixels above a card that is scrolled into sight.

/** Scrolls a long hand to the cards on offer, unless one of them is in sight already. */
function revealOffer(hand) {
  const offered = [...hand.querySelectorAll(".offered")].map((card) => card.getBoundingClientRect());
  if (!offered.length) return;
  const { top, bottom } = hand.getBoundingClientRect();
  const isInSight = ({ y, height }) => y + height / 2 > top && y + height / 2 < bottom;
  if (!offered.some(isInSight)) hand.scrollTop += offered[0].top - top - MARGIN;
}

export class Panels {
  #box;
  #board;
  #arrivals = new Map();
  #offered;

  constructor(box, board) {
    [this.#box, this.#board] = [box, board];
  }

  /** Notes the order in which cards came to each zone. */
  hear(events) {
    for (const { kind, to, card, cards } of events) {
      if (kind !== "card" && kind !== "cards") continue;
      this.#arrivals.set(to, [...(this.#arrivals.get(to) ?? []), ...(cards ?? [card])].slice(-20));
    }
  }

  /** `redraw` is for when the player has changed how the cards lie. */
  show(view, choice, redraw) {
    const box = this.#box;
    const described = (object) =>
      Object.entries(object).map(([name, value]) => ({ name, value, ...box.parts(name) }));
    const isDrawn = (name) => this.#board?.draws(name) || Object.hasOwn(box.board.picture.dice, name);
    const zones = grouped(described(view.zones), ({ owner }) => owner);
    const variables = grouped(
      described(view.vars).filter(({ name }) => !isDrawn(name) && !Object.hasOwn(view.shown, name)),
      ({ owner }) => owner,
    );
    this.#offered = new Set(choice.all.flatMap(({ parts }) => parts.flatMap(({ keys }) => keys)));

    const held = ((box.me && zones.get(box.me)) || []).filter((zone) => this.#isHeld(zone));
    const { sources } = choice;
    const fetched = [...zones.values()]
      .flat()
      .filter((zone) => sources.has(zone.name) && !held.includes(zone) && !this.#isClickable(zone));
    const atHand = [...fetched, ...held].sort((a, b) => sources.has(b.name) - sources.has(a.name));
    fill(
      byId("hand"),
      atHand.map((zone) => this.#held(zone, view, sources, atHand.length, redraw)),
    );
    revealOffer(byId("hand"));

    // The engine's own count of turns means nothing to a player.
    const shared = (variables.get(null) ?? []).filter(({ name }) => name !== "turn");
    const isCard = ({ value }) => box.cards.has(value) && !box.places.has(value);
    const cards = shared
      .filter(isCard)
      .map(({ base, value }) =>
        html("div", { class: "zone" }, face(box, value), html("span", {}, base)),
      );
    const piles = (zones.get(null) ?? []).map((zone) => this.#pile(zone));
    const isCascade = (element) => element.querySelector(".cascade");
    const cascades = piles.filter(isCascade);
    const chips = this.#chips(shared.filter((variable) => !isCard(variable)));
    fill(
      byId("commons"),
      html("div", { class: "chips" }, this.#figures(view, null), chips),
      html(
        "div",
        { class: "piles" },
        piles.filter((element) => !isCascade(element)),
        cards,
      ),
      cascades.length > 0 && html("div", { class: "piles cascades" }, cascades),
      this.#places(view),
    );

    const seat = (name) => this.#seat(name, view, zones.get(name) ?? [], variables.get(name) ?? []);
    fill(byId("seats"), [...box.seats.keys()].map(seat));
  }

  /** Whether a zone of the viewer's belongs in the dock, being theirs alone to see or to play. */
  #isHeld({ name, value }) {
    const box = this.#box;
    const shown = value.cards.length > 0 || (value.count > 0 && isLaidOut(box, name, value));
    return shown && !box.zones.get(name).public;
  }

  /** Whether each card of a zone can be clicked where it lies. */
  #isClickable({ name, owner, value }) {
    const oneKind = new Set(value.cards.map(({ name }) => name)).size === 1;
    return isLaidOut(this.#box, name, value) || (!owner && oneKind);
  }

  #held({ name, base, value }, view, sources, zones, redraw) {
    const active = sources.size === 0 || sources.has(name);
    const picked = active ? view.prompt?.picked : [];
    const cards = value.copies
      ? row(this.#box, name, value.copies)
      : spread(this.#box, name, sorted(this.#box, view, value.cards), picked);
    for (const card of cards.querySelectorAll("[data-key]")) {
      card.classList.toggle("offered", this.#offered.has(card.dataset.key));
    }
    if (!value.copies) cards.append(sortButton(this.#box, view, value.cards, redraw));
    return html(
      "div",
      { class: "held", "data-zone": name, "data-idle": !active && !value.copies },
      (zones > 1 || this.#box.isBlind(name)) && html("small", {}, capital(base)),
      cards,
    );
  }

  #look({ name, value }) {
    const [box, title] = [this.#box, capital(this.#box.words(name))];
    return () => {
      const cards = value.copies ? row(box, name, value.copies) : spread(box, name, value.cards);
      const names = value.cards.map(({ name }) => name);
      showDialog(title, html("div", { inert: true }, cards), texts(box, names));
    };
  }

  #pile(zone) {
    const [box, { name, base, rest, value }] = [this.#box, zone];
    const open = value.cards.length > 0;
    const attributes = { class: "zone", "data-zone": name, "data-key": `zone:${name}` };
    const top = open && cardKey(box, name, value.cards[0].name);
    const cards = isLaidOut(box, name, value)
      ? laidOut(box, name, value.copies, this.#offered)
      : this.#offered.has(top) && this.#isClickable(zone)
        ? face(box, value.cards[0].name, "button", { "data-key": top })
        : pile(box, value, this.#arrivals.get(name));
    // A few cards lie side by side, so one that is on offer can be clicked here as well as in the dock.
    for (const card of cards.matches(".few") ? cards.children : []) {
      const key = cardKey(box, name, card.dataset.card);
      if (this.#offered.has(key)) card.dataset.key = key;
    }
    const count = !cards.matches(".cascade") && html("b", {}, value.count);
    const caption = [`${base} ${suitSign(rest) ?? rest} `, count];
    const look = { class: "caption", onclick: open && this.#look(zone) };
    return html("div", attributes, cards, html(open ? "button" : "span", look, caption));
  }

  /** Cards that lie before a seat, or that it holds up for others to see. */
  #displayed(zone) {
    const [box, { name, owner, value }] = [this.#box, zone];
    if (!value.count || (owner === box.me && this.#isHeld(zone))) return null;
    if (isLaidOut(box, name, value)) return laidOut(box, name, value.copies, this.#offered);
    const few = value.cards.length > 0 && value.count <= MOST_HELD_UP;
    return few && box.isBlind(name) ? spread(box, name, value.cards) : null;
  }

  #seat(seat, view, zones, variables) {
    const box = this.#box;
    const { name, bot } = box.players.get(seat);
    const side = box.teams.find((seats) => seats.includes(seat)) ?? [];
    const team = side.filter((other) => other !== seat);
    const isPlaying = (variable) => box.names.get(variable.name).base === "playing";
    const isOut = variables.some((variable) => isPlaying(variable) && !variable.value);
    const isTold = Object.values(view.figures).some(
      ({ subject, values }) => subject === seat && team.every((other) => Object.values(values).includes(other)),
    );
    const notes = [
      name && noun(seat),
      seat === box.me && say("you"),
      bot && say("bot"),
      view.resigned?.includes(seat) ? say("has_resigned") : isOut && !view.over && say("out"),
      team.length && !isTold && say("partners", { seats: listed(team.map((other) => box.who(other))) }),
    ];
    const counts = zones.map((zone) => {
      const { count, cards } = zone.value;
      const open = cards.length > 0 && (seat !== box.me || box.zones.get(zone.name).public);
      const displayed = this.#displayed(zone);
      const isListed = open && !displayed && count === cards.length && count <= MOST_LISTED;
      const held = isListed ? cards.map(({ name }) => cardWords(box, name)).join(", ") : count;
      const chip = html(
        open ? "button" : "span",
        {
          class: count ? "chip" : "unused",
          "data-zone": zone.name,
          onclick: open && this.#look(zone),
        },
        count > 0 && [!open && backs(count), `${zone.base} ${zone.rest} `, html("b", {}, held)],
      );
      return displayed ? html("div", { class: "displayed" }, chip, displayed) : chip;
    });
    const stand = view.winners.includes(seat) ? "won" : view.to_move.includes(seat) ? "due" : "";
    return html(
      "div",
      { class: `seat ${stand}`, "--seat": box.colours.get(seat) },
      html(
        "div",
        { class: "who", "data-key": `seat:${seat}`, "aria-label": box.who(seat) },
        html("b", {}, name || capital(noun(seat))),
        html("small", {}, notes.filter(Boolean).join(" · ")),
      ),
      this.#figures(view, seat),
      html("div", { class: "chips" }, counts),
      this.#chips(variables.filter((variable) => !isPlaying(variable))),
    );
  }

  /** The figures of a seat and the marks on its pieces, or those that belong to nobody. */
  #figures(view, seat) {
    const box = this.#box;
    const ownerOf = ({ about, subject }) =>
      about === "piece" ? (box.pieces.get(subject).owner ?? null) : subject;
    const own = Object.values(view.figures).filter((f) => f.about !== "place" && ownerOf(f) === seat);
    const chips = own.map(({ about, subject, text }) => {
      const piece = about === "piece" && box.parts(subject);
      return html("span", { class: "chip figure" }, piece && `${piece.base} ${piece.rest}: `, polished(box, text));
    });
    return chips.length > 0 && html("div", { class: "chips" }, chips);
  }

  #places(view) {
    const facts = Object.values(view.figures).filter(({ about }) => about === "place");
    const rows = [...grouped(facts, ({ subject }) => subject)].map(([place, own]) => {
      const words = own.map(({ text }) => text).join(", ");
      return html("li", {}, html("b", {}, this.#box.words(place)), ` ${words}`);
    });
    return rows.length > 0 && html("ul", { class: "facts" }, rows);
  }

  #chips(variables) {
    const set = variables.filter(({ value }) => value !== false && value !== null);
    const chips = [...grouped(set, ({ base }) => base)].map(([base, alike]) => {
      if (alike.every(({ value, rest }) => value === true && rest)) {
        return html("small", {}, `${base}: ${alike.map(({ rest }) => rest).join(", ")}`);
      }
      if (alike.every(({ name }) => this.#box.dice.has(name))) {
        return html("span", { class: "throw" }, alike.map(({ value }) => die(value)));
      }
      return alike.slice(0, MOST_CHIPS).map(({ rest, value }) => {
        const words = this.#box.seats.has(value) ? this.#box.who(value) : this.#box.words(value);
        const shown = value !== true && html("b", {}, suitSign(value) ?? words);
        return html(
          "span",
          { class: "chip" },
          `${base} ${rest}${rest && shown ? ":" : ""} `,
          shown,
        );
      });
    });
    return html("div", { class: "chips" }, chips);
  }
}
