// Draws a board from its picture among the components, and what stands on it in a view.

import { captures, LastMove } from "./board-changes.js";
import { badge, body, figurine, seeds } from "./board-pieces.js";
import { die } from "./dice.js";
import { fill, grouped, svg } from "./dom.js";
import { island, pathThrough, polar, range, scenery } from "./scenery.js";

const CELLS = ["square", "crossing", "hexagon"];
const HOLLOWS = ["pit", "store"];
const REACH = { dot: 0.34, yard: 1.6, town: 0.85 };
const MARGIN = { field: 1.05, dot: 1.2, yard: 2.1, town: 1.9, pit: 1, store: 0.85, hexagon: 1, tray: 0.95 };
const TWO_SIDED = ["chequered", "pits", "points"];
const LONGEST_FACT = 14;
const TALLEST_STACK = 5;

const mapOf = (object) => new Map(Object.entries(object));
const degrees = (angle) => (angle * 180) / Math.PI;

/** The angle that brings the viewer's own line on a ring, or own side of the board, to the bottom. */
function angleFor({ board, places, seats, me }) {
  if (TWO_SIDED.includes(board.surface)) {
    return seats.size === 2 && [...seats.keys()][1] === me ? Math.PI : 0;
  }
  const lines = board.shapes.filter(({ form }) => form === "line");
  const mine = lines.find((line) => me && places.get(line.places[0]).owner === me)?.places ?? [];
  if (mine.length < 2 || !board.shapes.some(({ form }) => form === "ring")) return 0;
  const [[x, y], [innerX, innerY]] = [mine[0], mine.at(-1)].map((place) => board.positions[place]);
  return Math.PI / 2 - Math.atan2(y - innerY, x - innerX);
}

export class Board {
  #box;
  #picture;
  #angle;
  #points;
  #marks;
  #trail;
  #dice;
  #lastMove;
  #view;
  #tokens = new Map();
  /** The element of each place and each named link. */
  #elements = new Map();
  #standing = new Map();
  #targets;

  constructor(box) {
    const { board } = (this.#box = box);
    const { spots, signs, variables, tracks, labels, strokes, lanes } = board.picture;
    this.#picture = { spots: mapOf(spots), signs: mapOf(signs), variables: mapOf(variables) };
    this.#lastMove = new LastMove(this.#picture);
    this.#angle = angleFor(box);
    this.#points = new Map(Object.entries(board.positions).map(([p, at]) => [p, this.#turned(at)]));
    const places = [...this.#points.values()];
    for (const [name, { ends }] of Object.entries(tracks)) {
      this.#points.set(name, this.#turned([0, 1].map((n) => (ends[0][n] + ends[1][n]) / 2)));
    }
    const bounds = this.#bounds();
    const rings = board.shapes.filter(
      ({ form, places }) => form === "ring" && spots[places[0]].figure === "field",
    );
    const turned = { transform: `rotate(${degrees(this.#angle)})` };
    const kind = ["board", board.surface, board.named_links.length && "linked"].filter(Boolean);
    this.element = svg(
      "svg",
      { class: kind.join(" "), viewBox: Object.values(bounds).join(" "), role: "group" },
      scenery(board.surface, bounds, places),
      rings.map(({ places }) => svg("path", { class: "infield", d: `${this.#path(places)}Z` })),
      lanes.map((ends) => this.#lane(ends)),
      svg("g", turned, board.named_links.map((link) => this.#link(link, tracks[link.name]))),
      svg("g", turned, strokes.filter(({ seat }) => !seat).map((line) => this.#stroke(line))),
      Object.entries(spots).map(([place, spot]) => this.#place(place, spot)),
      svg("g", turned, strokes.filter(({ seat }) => seat).map((side) => this.#stroke(side))),
      labels.map(({ text, at }) => svg("text", { class: "label", ...this.#xy(at) }, text)),
      this.#key(bounds),
      (this.#dice = svg("g")),
      (this.#trail = svg("path", { class: "trail" })),
      (this.#marks = svg("g", { class: "marks" })),
      [...box.pieces.values()].map((piece) => this.#piece(piece)),
      (this.#targets = svg("g", { class: "targets" })),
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
    for (const [name, element] of this.#elements) {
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
    fill(this.#marks, [...held].map(([at, variables]) => this.#contents(at, variables)));
    const thrown = Object.entries(this.#box.board.picture.dice).filter(([name]) => view.vars[name]);
    const square = ([x, y]) => ({ x: x - 0.45, y: y - 0.45, width: 0.9, height: 0.9 });
    fill(this.#dice, thrown.map(([name, at]) => die(view.vars[name], square(this.#turned(at)))));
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
      const [cx, cy] = this.#points.get(place);
      return svg("circle", { cx, cy, r: 0.48, "data-capture": place });
    };
    fill(this.#targets, [...places].map(ring));
  }

  /** Draws a line through some places, or with none, rubs it out. */
  trace(places = []) {
    this.#trail.setAttribute("d", places.length > 1 ? this.#path(places) : "");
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
      this.#marks.append(this.#put(token, this.#points.get(to)));
    }
    const between = path.filter((place) => place && place !== to).map((p) => this.#points.get(p));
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

  #turned([x, y]) {
    const [cos, sin] = polar(1, this.#angle);
    return [x * cos - y * sin, x * sin + y * cos].map((n) => Math.round(n * 1000) / 1000);
  }

  #xy(point) {
    const [x, y] = this.#turned(point);
    return { x, y };
  }

  #bounds() {
    const reaches = [
      ...[...this.#picture.spots].map(([p, s]) => [this.#points.get(p), MARGIN[s.figure] ?? 0.85]),
      ...this.#box.board.picture.labels.map(({ at }) => [this.#turned(at), 0.48]),
    ];
    const edge = (axis, way) =>
      way * reaches.reduce((far, [at, r]) => Math.max(far, way * at[axis] + r), -Infinity);
    const [x, y] = [edge(0, -1), edge(1, -1)];
    return { x, y, width: edge(0, 1) - x, height: edge(1, 1) - y + (this.#box.board.picture.key ? 0.45 : 0) };
  }

  #key({ x, y, width, height }) {
    const { key } = this.#box.board.picture;
    const size = `${Math.min(0.3, (1.7 * (width - 0.5)) / key.length)}px`;
    const at = { x: x + width / 2, y: y + height - (this.#box.board.surface === "sea" ? 0.6 : 0.48) };
    return key && svg("text", { class: "label", ...at, "--size": size }, key);
  }

  #path(places) {
    return pathThrough(places.map((place) => this.#points.get(place)));
  }

  #colour(place) {
    return this.#box.colours.get(this.#picture.spots.get(place).seat ?? place);
  }

  #lane(ends) {
    const owned = ends.find((end) => this.#box.colours.has(this.#box.places.get(end).owner ?? end));
    return svg("path", { class: "lane", d: this.#path(ends), "--seat": owned && this.#colour(owned) });
  }

  #stroke({ path, seat }) {
    if (!seat) return svg("path", { class: "ruled", d: path });
    const colour = { "--seat": this.#box.colours.get(seat) };
    return ["side edging", "side"].map((part) => svg("path", { class: part, d: path, ...colour }));
  }

  /** Dashes in the link's own colour, under a bar that shows once a seat has claimed it. */
  #link({ name, columns }, { ends, dashes }) {
    const d = pathThrough(ends);
    const element = svg(
      "g",
      { class: "link", "data-key": `link:${name}`, "--tint": this.#box.tint(columns.colour) },
      svg("title"),
      svg("path", { class: "halo", d }),
      ["dashes edging", "dashes"].map((part) => svg("path", { class: part, d: dashes })),
      ["claim edging", "claim"].map((part) => svg("path", { class: part, d })),
    );
    this.#elements.set(name, element);
    return element;
  }

  #place(place, spot) {
    const { figure, dark, stack } = spot;
    const colour = this.#colour(place);
    const classes = ["place", figure, CELLS.includes(figure) && "cell", colour && "owned"];
    if (dark !== undefined) classes.push(dark ? "dark" : "light");
    const transform = stack && this.#turned(stack)[1] < 0 && "rotate(180)";
    const element = svg(
      "g",
      {
        class: classes.filter(Boolean).join(" "),
        transform: `translate(${this.#points.get(place)})`,
        "data-key": `place:${place}`,
        "--seat": colour,
      },
      svg("title"),
      figure === "town" && this.#land(place),
      svg("path", { class: "spot", d: this.#box.board.picture.outlines[figure], transform }),
      this.#details(place, spot),
      stack
        ? svg("rect", { class: "halo", x: -0.48, y: -0.5, width: 0.96, height: 5, rx: 0.2, transform })
        : svg("circle", { class: "halo", r: this.#reach(figure) }),
    );
    this.#elements.set(place, element);
    return element;
  }

  #reach(figure) {
    return (!this.#box.board.named_links.length && REACH[figure]) || 0.47;
  }

  /** Where links run from town to town, there is no room for land round each. */
  #land(town) {
    const { surface, named_links } = this.#box.board;
    if (named_links.length) return null;
    return surface === "sea" ? island(town, 0.7) : svg("circle", { class: "land", r: 0.7 });
  }

  #details(place, { figure, seat, name_at, stack }) {
    const box = this.#box;
    const { owner, number } = box.places.get(place);
    if (name_at) {
      const at = figure === "pit" ? this.#xy(name_at) : { x: name_at[0], y: name_at[1] };
      const words = figure === "pit" ? (number ?? box.words(place)) : box.words(place);
      return svg("text", { class: "name", ...at }, words);
    }
    if (figure === "bar" || figure === "tray") {
      return svg("text", { class: "name", ...this.#xy([0, 3.6 * stack[1]]) }, box.parts(place).base);
    }
    if (figure === "yard") {
      return this.#lodgers(place).map((_, index, all) => {
        const [cx, cy] = this.#offset(place, index, all.length);
        return svg("circle", { class: "socket", cx, cy, r: 0.47 });
      });
    }
    return figure === "field" && seat && !owner && this.#arrow(place);
  }

  #arrow(place) {
    const [, next] = this.#box.linksFrom.get(place)?.[0] ?? [];
    if (!next) return null;
    const [[x, y], [toX, toY]] = [place, next].map((p) => this.#points.get(p));
    const transform = `rotate(${degrees(Math.atan2(toY - y, toX - x))})`;
    return svg("path", { class: "arrow", d: "M-.2 0H.2M.03-.17L.2 0L.03 .17", transform });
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

  #lodgers(yard) {
    const { owner } = this.#box.places.get(yard);
    return [...this.#box.pieces.values()].filter((p) => p.owner === owner).map(({ name }) => name);
  }

  /** Where one of several things on a place stands: in its row, or else round its middle. */
  #offset(place, index, count) {
    const { figure, stack } = this.#picture.spots.get(place) ?? {};
    if (stack) {
      const step = Math.min(0.96, (TALLEST_STACK - 1) / (count - 1));
      return this.#turned(stack).map((n) => n * index * step);
    }
    const radius = count === 1 ? 0 : ({ yard: 0.82, town: 0.3 + count * 0.06 }[figure] ?? 0.22);
    return polar(radius, Math.PI * ((2 * index) / count + (count === 2 ? 1 : 1.25)));
  }

  #spotFor(place, index, count) {
    const [[x, y], [dx, dy]] = [this.#points.get(place), this.#offset(place, index, count)];
    return [x + dx, y + dy];
  }

  #arrange() {
    for (const [at, standing] of grouped(this.#standing, ([, at]) => at)) {
      const names = standing.map(([name]) => name);
      for (const name of names) this.#tokens.get(name).classList.toggle("away", !at);
      if (!at) continue;
      const { figure, stack } = this.#picture.spots.get(at);
      const slots = figure === "yard" ? [...new Set([...this.#lodgers(at), ...names])] : names;
      const room = stack ? Infinity : figure === "yard" || figure === "town" ? 4 : 1;
      const scale = slots.length > room ? 0.8 : figure === "town" ? 1.3 : 1.15;
      for (const name of names) {
        this.#put(this.#tokens.get(name), this.#spotFor(at, slots.indexOf(name), slots.length), scale);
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
    const [x, y] = this.#points.get(at);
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
      return this.#put(mark, this.#spotFor(at, index, stacks.length), scale);
    });
    const notes = having("note").map(({ letter, value }) => {
      const sign = signs.get(value);
      if (sign) return sign.symbol || sign.letter || value[0];
      return value === true ? letter : letter + value;
    });
    const isLast = marks.length && CELLS.includes(figure) && this.#lastMove.spots.has(at);
    const extras = [...notes.map(badge), isLast && svg("circle", { class: "latest", r: 0.1 })];
    const isAlone = notes.length === 1 && !marks.length && !isCovered;
    const layer = extras.some(Boolean) && svg("g", { class: `${figure} ${isAlone ? "alone" : ""}` }, extras);
    return [marks, layer && this.#put(layer, [x, y])];
  }

  /** Seeds, with their number on the side away from the name. */
  #hollow(place, count) {
    const { figure, name_at } = this.#picture.spots.get(place);
    const at = figure === "pit" ? this.#xy([0, -1.08 * name_at[1]]) : { y: -1.6 };
    return [seeds(count, figure === "pit" ? 1 : 3), svg("text", { class: "count", ...at }, count)];
  }
}

/** A stack as single pieces, the last with the whole count if there are too many to draw. */
function singly({ thing, count = 1 }) {
  if (count < 0) return [{ thing, count }];
  const height = Math.min(count, TALLEST_STACK);
  return range(height).map((n) => (n === height - 1 && count > height ? { thing, count } : { thing }));
}
