// Draws what stands on a board in a view, the last move, and the captures on offer.

import { captures, LastMove } from "./board-changes.js";
import { CELLS, Ground, TALLEST_STACK } from "./board-ground.js";
import { badge, body, figurine, seeds } from "./board-pieces.js";
import { die } from "./dice.js";
import { fill, grouped, svg } from "./dom.js";
import { range } from "./scenery.js";

const HOLLOWS = ["pit", "store"];
const LONGEST_FACT = 14;

const mapOf = (object) => new Map(Object.entries(object));

export class Board {
  #box;
  #picture;
  #ground;
  #trail;
  #dice;
  #marks;
  #targets;
  #lastMove;
  #view;
  #tokens = new Map();
  #standing = new Map();

  constructor(box) {
    const { spots, signs, variables } = (this.#box = box).board.picture;
    this.#picture = { spots: mapOf(spots), signs: mapOf(signs), variables: mapOf(variables) };
    this.#lastMove = new LastMove(this.#picture);
    this.#ground = new Ground(box, this.#picture.spots);
    this.element = this.#ground.element;
    this.element.append(
      (this.#dice = svg("g")),
      (this.#trail = svg("path", { class: "trail" })),
      (this.#marks = svg("g", { class: "marks" })),
      (this.#targets = svg("g", { class: "targets" })),
      ...[...box.pieces.values()].map((piece) => this.#piece(piece)),
    );
  }

  /** Whether a variable is drawn on the board. */
  draws(variable) {
    return this.#picture.variables.has(variable);
  }

  /** Takes the events since the last view, or with `whole`, all that are known, before `show`. */
  hear(events, whole = false) {
    if (whole) this.#lastMove = new LastMove(this.#picture);
    this.#lastMove.hear(events);
  }

  show(view) {
    this.#view = view;
    this.#standing = new Map(Object.entries(view.pieces).map(([name, { at }]) => [name, at]));
    const figures = grouped(Object.values(view.figures), (f) => `${f.about}:${f.subject}`);
    const textsOf = (key) => (figures.get(key) ?? []).map(({ text }) => text);
    const set = Object.entries(view.vars).filter(([name, value]) => this.#shows(name, value));
    const held = grouped(
      set.map(([name, value]) => ({ name, value, ...this.#picture.variables.get(name) })),
      ({ at }) => at,
    );
    for (const [name, element] of this.#ground.elements) {
      this.#facts(name, element, held.get(name) ?? [], textsOf(element.dataset.key));
    }
    for (const [name, { at, ...variables }] of Object.entries(view.pieces)) {
      const isWorded = (key) => Object.hasOwn(view.shown, `${key}.${name}`);
      const notes = Object.entries(variables).filter(([key, value]) => value && !isWorded(key));
      const marks = notes.map(([key, value]) => this.#noted(key, value));
      marks.push(...textsOf(`piece:${name}`));
      const title = [name, at].filter(Boolean).map((word) => this.#box.words(word));
      const token = this.#tokens.get(name);
      token.querySelector("title").textContent = [...title, ...marks].join(", ");
      const initials = marks.map((text) => [...text][0]?.toUpperCase() ?? "");
      fill(token.querySelector(".badges"), initials.map(badge));
    }
    this.#arrange();
    fill(
      this.#marks,
      [...held].map(([at, variables]) => this.#contents(at, variables)),
    );
    const thrown = Object.entries(this.#box.board.picture.dice).filter(([name]) => view.vars[name]);
    const square = ([x, y]) => ({ x: x - 0.45, y: y - 0.45, width: 0.9, height: 0.9 });
    fill(
      this.#dice,
      thrown.map(([name, at]) => die(view.vars[name], square(this.#ground.turned(at)))),
    );
    this.offer([]);
  }

  /** The places where a move captures, from the events of its preview. */
  captures(events) {
    return this.#view ? captures(this.#picture, this.#view, events) : [];
  }

  /** Rings what some moves would capture, from the events of the preview of each. */
  offer(previews) {
    const places = new Set(previews.flatMap((events) => this.captures(events ?? [])));
    const ring = (place) => {
      const [cx, cy] = this.#ground.points.get(place);
      return svg("circle", { cx, cy, r: 0.48, "data-capture": place });
    };
    fill(this.#targets, [...places].map(ring));
  }

  /** Draws a line through some places, or with none, rubs it out. */
  trace(places = []) {
    this.#trail.setAttribute("d", places.length > 1 ? this.#ground.path(places) : "");
  }

  /** Walks a piece along the path of its event. */
  async move({ piece, from, to, path = [] }, pace) {
    const token = this.#tokens.get(piece) ?? this.#markAt(from, piece);
    if (!token) return;
    const start = token.style.transform;
    if (this.#tokens.has(piece)) {
      const appears = !this.#standing.get(piece) || !to;
      this.#standing.set(piece, to);
      this.#arrange();
      if (appears) return;
    } else {
      token.dataset.at = to;
      this.#marks.append(this.#put(token, this.#ground.points.get(to)));
    }
    const between = path
      .filter((place) => place && place !== to)
      .map((p) => this.#ground.points.get(p));
    const stops = between.map(([x, y]) => `translate(${x}px, ${y}px) scale(1.15)`);
    const frames = [start, ...stops, token.style.transform].map((transform) => ({ transform }));
    const duration = pace * Math.min(1400, 320 + 80 * stops.length);
    await token.animate(frames, { duration, easing: "ease-in-out" }).finished;
  }

  /** An empty pit has a count of 0. Otherwise, nothing is drawn for nothing. */
  #shows(name, value) {
    const { at, role, seat } = this.#picture.variables.get(name) ?? {};
    const isHollow = HOLLOWS.includes(this.#picture.spots.get(at)?.figure);
    return at && (value || (role === "count" && !seat && isHollow));
  }

  #markAt(place, thing) {
    const fits = ({ dataset }) => dataset.at === place && dataset.thing === thing;
    return [...this.#marks.children].find(fits);
  }

  #put(element, [x, y], scale = 1) {
    element.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    return element;
  }

  #noted(variable, value) {
    const name = this.#box.parts(variable).base;
    return value === true ? name : `${name} ${this.#box.words(value)}`;
  }

  /** What is known of a place or a link goes in its title, and a short figure beside it. */
  #facts(name, element, variables, texts) {
    const box = this.#box;
    const { length, colour } = box.board.named_links.find((l) => l.name === name)?.columns ?? {};
    const own = [name, length, colour].filter((fact) => fact ?? false).map((f) => box.words(f));
    const held = variables.map(({ name, value, role }) =>
      role === "piece" ? box.words(value) : this.#noted(name, value),
    );
    element.querySelector("title").textContent = [...own, ...held, ...texts].join(", ");
    element.classList.toggle("last", this.#lastMove.spots.has(name));
    if (!box.places.has(name)) {
      const holder = variables.find(({ role }) => role === "piece");
      element.classList.toggle("claimed", Boolean(holder));
      element.style.setProperty("--seat", holder ? this.#colourOf(holder.value) : "");
      return;
    }
    element.querySelector(".fact")?.remove();
    const short = texts.find((text) => text.length <= LONGEST_FACT);
    if (!short) return;
    const [x, y] = this.#picture.spots.get(name).name_at ?? [0, 0];
    element.append(svg("text", { class: "fact", x, y: y + (y < 0 ? -0.42 : 0.42) }, short));
  }

  #colourOf(thing) {
    return this.#box.colours.get(this.#picture.signs.get(thing)?.seat);
  }

  /** The attributes that give a piece its seat's colour, and its writing one that shows on it. */
  #paint(thing) {
    const colour = this.#colourOf(thing);
    const isPale = ["white", "yellow"].some((pale) => colour === this.#box.tint(pale));
    return { "--seat": colour, "--writing": isPale ? "#26221c" : null };
  }

  #piece({ name, number }) {
    const token = svg(
      "g",
      { class: "piece", "data-key": `piece:${name}`, ...this.#paint(name) },
      svg("title"),
      svg("circle", { class: "halo", r: 0.5 }),
      figurine(this.#picture.signs.get(name), number, this.#box.board.surface),
      svg("g", { class: "badges" }),
    );
    this.#tokens.set(name, token);
    return token;
  }

  #arrange() {
    for (const [at, standing] of grouped(this.#standing, ([, at]) => at)) {
      const names = standing.map(([name]) => name);
      for (const name of names) this.#tokens.get(name).classList.toggle("away", !at);
      if (!at) continue;
      const { figure, stack } = this.#picture.spots.get(at);
      const slots =
        figure === "yard" ? [...new Set([...this.#ground.lodgers(at), ...names])] : names;
      const room = stack ? Infinity : figure === "yard" || figure === "town" ? 4 : 1;
      const scale = slots.length > room ? 0.8 : figure === "town" ? 1.3 : 1.15;
      for (const name of names) {
        this.#put(
          this.#tokens.get(name),
          this.#ground.spotFor(at, slots.indexOf(name), slots.length),
          scale,
        );
      }
    }
  }

  /** The marks for what the variables of a place or a link hold. */
  #contents(at, variables) {
    const { signs, spots } = this.#picture;
    const { figure, stack: isRow } = spots.get(at) ?? {};
    const having = (wanted) => variables.filter(({ role }) => role === wanted);
    let stacks = having("piece").map(({ value }) => ({ thing: value }));
    for (const { seat, value } of having("count")) {
      // Where one variable holds a piece and another a number, that is the number of such pieces.
      if (!seat && stacks.length === 1 && !stacks[0].count) stacks[0].count = value;
      else stacks.push({ thing: seat, count: value });
    }
    if (isRow) stacks = stacks.flatMap(singly);
    // What a piece stands on is moved to a corner, so that it stays in sight.
    const isCovered = !isRow && [...this.#standing.values()].includes(at);
    const [x, y] = this.#ground.points.get(at);
    const marks = stacks.map(({ thing, count }, index) => {
      const sign = { letter: "", ...signs.get(thing) };
      // A claim is told from the link's own colour by its seat's initial.
      if (!figure && sign.seat) sign.letter ||= [...this.#box.words(sign.seat)][0].toUpperCase();
      const mark = svg(
        "g",
        { "data-at": at, "data-thing": thing, ...this.#paint(thing) },
        !thing && HOLLOWS.includes(figure)
          ? this.#hollow(at, count)
          : body(sign, count, figure === "crossing" || isRow ? 0.47 : 0.39),
      );
      if (isCovered) return this.#put(mark, [x - 0.3 + 0.3 * index, y + 0.3], 0.45);
      const scale = figure ? (stacks.length > 1 && !isRow ? 0.65 : 1) : 0.68;
      return this.#put(mark, this.#ground.spotFor(at, index, stacks.length), scale);
    });
    const notes = having("note").map(({ letter, value }) => {
      const sign = signs.get(value);
      if (sign) return sign.symbol || sign.letter || value[0];
      return value === true ? letter : letter + value;
    });
    const isLast = marks.length && CELLS.includes(figure) && this.#lastMove.spots.has(at);
    const extras = [...notes.map(badge), isLast && svg("circle", { class: "latest", r: 0.1 })];
    const isAlone = notes.length === 1 && !marks.length && !isCovered;
    const layer =
      extras.some(Boolean) && svg("g", { class: `${figure} ${isAlone ? "alone" : ""}` }, extras);
    return [marks, layer && this.#put(layer, [x, y])];
  }

  /** Seeds, with their number on the side away from the name. */
  #hollow(place, count) {
    const { figure, name_at } = this.#picture.spots.get(place);
    const at = figure === "pit" ? this.#ground.xy([0, -1.08 * name_at[1]]) : { y: -1.6 };
    return [seeds(count, figure === "pit" ? 1 : 3), svg("text", { class: "count", ...at }, count)];
  }
}

/** A stack as single pieces, the last with the whole count if there are too many to draw. */
function singly({ thing, count = 1 }) {
  if (count < 0) return [{ thing, count }];
  const height = Math.min(count, TALLEST_STACK);
  return range(height).map((n) =>
    n === height - 1 && count > height ? { thing, count } : { thing },
  );
}
