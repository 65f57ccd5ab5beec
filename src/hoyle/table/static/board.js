// Draws a board from its places, links and shapes, and what stands on it.

import { fill, grouped, svg } from "./dom.js";
import { island, pathThrough, polar, scenery } from "./scenery.js";

const PAWN = "M-.3 .33Q0 .47 .3 .33Q.29 .16 .11-.13A.19 .19 0 1 0-.11-.13Q-.29 .16-.3 .33Z";
const BOAT = "M-.4 .16H.42L.26 .38H-.27ZM-.03-.52V.1H-.36ZM.04-.4Q.36-.16 .34 .1H.04Z";
const TOKEN = "M0-.36L.32 0L0 .36L-.32 0Z";
const REACH = { field: 0.47, cell: 0.46, mark: 0.34, yard: 1.6, town: 0.85 };
const LONGEST_FACT = 14;
const MARGIN = { field: 1.05, cell: 0.65, mark: 1.2, yard: 2.1, town: 1.9 };

/** The positions, turned so that on a ring the viewer's own line is at the bottom. */
function turned({ board, places, me }) {
  const points = new Map(Object.entries(board.positions));
  const ring = board.shapes.find(({ form }) => form === "ring");
  const lines = board.shapes.filter(({ form }) => form === "line");
  const mine = lines.find((line) => me && places.get(line.places[0]).owner === me);
  if (!ring || !mine || mine.places.length < 2) return points;
  const [[x, y], [innerX, innerY]] = [mine.places[0], mine.places.at(-1)].map((p) => points.get(p));
  const [sin, cos] = polar(1, Math.atan2(y - innerY, x - innerX));
  return new Map([...points].map(([p, [x, y]]) => [p, [x * cos - y * sin, x * sin + y * cos]]));
}

function kindOf(box, form, place) {
  if (form === "grid") return "cell";
  if (form === "ring" || form === "line") return "field";
  if (form === "place") return box.places.get(place).owner ? "yard" : "field";
  return box.isNamed(place) ? "town" : "mark";
}

/** A piece's mark, as its first letter. The piece's title and its seat's panel spell it out. */
function badge(text, index) {
  return svg(
    "g",
    { transform: `translate(0.3, ${0.34 * index - 0.3})` },
    svg("circle", { r: 0.17 }),
    svg("text", {}, [...text][0]?.toUpperCase()),
  );
}

export class Board {
  #box;
  #points;
  #kinds;
  #entries;
  #extent;
  #marks;
  #trail;
  #tokens = new Map();
  #places = new Map();
  #standing = new Map();

  constructor(box) {
    const { board } = (this.#box = box);
    this.#points = turned(box);
    this.#kinds = new Map(
      board.shapes.flatMap(({ form, places }) => places.map((p) => [p, kindOf(box, form, p)])),
    );
    const waysIn = board.links.filter(([from]) => this.#kinds.get(from) === "yard");
    this.#entries = new Map(waysIn.map(([yard, field]) => [field, yard]));
    const bounds = (this.#extent = this.#bounds());
    const rings = board.shapes.filter(({ form }) => form === "ring");
    this.element = svg(
      "svg",
      { class: `board ${board.surface}`, viewBox: Object.values(bounds).join(" "), role: "group" },
      scenery(board.surface, bounds, [...this.#points.values()]),
      rings.map(({ places }) => svg("path", { class: "infield", d: `${this.#path(places)}Z` })),
      this.#lanes(),
      [...this.#kinds].map(([place, kind]) => this.#place(place, kind)),
      (this.#trail = svg("path", { class: "trail" })),
      (this.#marks = svg("g", { class: "marks" })),
      [...box.pieces.values()].map((piece) => this.#piece(piece)),
    );
  }

  show(view) {
    this.#standing = new Map(Object.entries(view.pieces).map(([name, { at }]) => [name, at]));
    const figures = Object.values(view.figures);
    const textsOf = (sort, thing) =>
      figures.filter((f) => f.about === sort && f.subject === thing).map(({ text }) => text);
    for (const [place, element] of this.#places) this.#facts(place, element, textsOf("place", place));
    for (const [name, { at, ...variables }] of Object.entries(view.pieces)) {
      const isWorded = (key) => Object.hasOwn(view.shown, `${key}.${name}`);
      const notes = Object.entries(variables).filter(([key, value]) => value && !isWorded(key));
      const words = notes.map(([key, value]) => (value === true ? key : `${key} ${value}`));
      const title = [name, at, ...words].filter(Boolean).map((word) => this.#box.words(word));
      const [token, marks] = [this.#tokens.get(name), textsOf("piece", name)];
      token.querySelector("title").textContent = [...title, ...marks].join(", ");
      fill(token.querySelector(".badges"), marks.map(badge));
    }
    this.#arrange();
    const marked = Object.entries(view.vars).filter(([, value]) => value);
    fill(
      this.#marks,
      marked.map(([name, value]) => this.#mark(name, value)),
    );
  }

  /** Draws a line through some places, or with none, rubs it out. */
  trace(places = []) {
    this.#trail.setAttribute("d", places.length > 1 ? this.#path(places) : "");
  }

  /** Walks a piece along the path of its event. */
  async move({ piece, to, path = [] }, pace) {
    const token = this.#tokens.get(piece);
    if (!token) return; // What a variable holds is drawn from the next view.
    const start = token.style.transform;
    const appears = !this.#standing.get(piece) || !to;
    this.#standing.set(piece, to);
    this.#arrange();
    if (appears) return;
    const between = path.filter((place) => place && place !== to).map((p) => this.#points.get(p));
    const stops = between.map(([x, y]) => `translate(${x}px, ${y}px) scale(1.15)`);
    const frames = [start, ...stops, token.style.transform].map((transform) => ({ transform }));
    const duration = pace * Math.min(1400, 320 + 80 * stops.length);
    await token.animate(frames, { duration, easing: "ease-in-out" }).finished;
  }

  #bounds() {
    const edges = [
      [Infinity, -Infinity],
      [Infinity, -Infinity],
    ];
    for (const [place, point] of this.#points) {
      const margin = MARGIN[this.#kinds.get(place)];
      edges.forEach((edge, axis) => {
        edge[0] = Math.min(edge[0], point[axis] - margin);
        edge[1] = Math.max(edge[1], point[axis] + margin);
      });
    }
    const [[x, right], [y, bottom]] = edges;
    return { x, y, width: right - x, height: bottom - y };
  }

  #path(places) {
    return pathThrough(places.map((place) => this.#points.get(place)));
  }

  #lanes() {
    const seen = new Set();
    return this.#box.board.links.map(([from, to]) => {
      const kinds = [from, to].map((place) => this.#kinds.get(place));
      if (seen.has(`${to} ${from}`) || kinds.every((kind) => kind === "cell")) return null;
      seen.add(`${from} ${to}`);
      const yard = kinds.includes("yard");
      const colour = this.#colour(from) ?? this.#colour(to);
      const d = this.#path([from, to]);
      return svg("path", { class: yard ? "lane entry" : "lane", d, "--seat": colour });
    });
  }

  #colour(place) {
    return this.#box.colours.get(this.#box.places.get(place).owner ?? place);
  }

  #place(place, kind) {
    const box = this.#box;
    const source = kind === "field" && this.#entries.get(place);
    const colour = this.#colour(source || place);
    const at = { transform: `translate(${this.#points.get(place)})`, "--seat": colour };
    const element = svg(
      "g",
      { ...at, class: `place ${kind} ${colour ? "owned" : ""}`, "data-key": `place:${place}` },
      svg("title", {}, box.words(place)),
      this.#figure(place, kind),
      source && this.#arrow(place),
      svg("circle", { class: "halo", r: REACH[kind] }),
    );
    this.#places.set(place, element);
    return element;
  }

  /** A place's facts go in its title, and the first that is short is written beside it. */
  #facts(place, element, texts) {
    element.querySelector("title").textContent = [this.#box.words(place), ...texts].join(", ");
    element.querySelector(".fact")?.remove();
    const short = texts.find((text) => text.length <= LONGEST_FACT);
    if (!short) return;
    const { x, y } = this.#kinds.get(place) === "town" ? this.#roomForName(place) : { x: 0, y: 0 };
    element.append(svg("text", { class: "fact", x, y: y + (y < 0 ? -0.42 : 0.42) }, short));
  }

  #figure(place, kind) {
    switch (kind) {
      case "cell":
        return svg("rect", { x: -0.46, y: -0.46, width: 0.92, height: 0.92, rx: 0.1 });
      case "mark":
        return svg("circle", { class: "spot", r: 0.13 });
      case "yard": {
        const sockets = this.#lodgers(place).map((_, index, all) => {
          const [cx, cy] = this.#offset(kind, index, all.length);
          return svg("circle", { class: "socket", cx, cy, r: 0.47 });
        });
        return [svg("circle", { class: "spot", r: 1.55 }), sockets];
      }
      case "town":
        return [
          this.#box.board.surface === "sea"
            ? island(place, 0.7)
            : svg("circle", { class: "land", r: 0.7 }),
          svg("circle", { class: "spot", r: 0.2 }),
          svg("text", { class: "name", ...this.#roomForName(place) }, place),
        ];
      default:
        return svg("circle", { class: "spot", r: 0.41 });
    }
  }

  /** The spot round a place where its name covers the fewest others. */
  #roomForName(place) {
    const [atX, atY] = this.#points.get(place);
    const half = 0.13 * place.length + 0.1;
    const { x: left, width } = this.#extent;
    const spots = [0, 0.8, -0.8].flatMap((x) => [1.1, -1.05].map((y) => ({ x: x * half, y })));
    spots.push({ x: half + 0.85, y: 0 }, { x: -half - 0.85, y: 0 });
    const crowding = ({ x, y }) => {
      const overboard = Math.abs(atX + x - left - width / 2) + half > width / 2 - 0.3;
      const covered = [...this.#points].filter(([other, [px, py]]) => {
        const reach = this.#kinds.get(other) === "town" ? 0.7 : 0.25;
        const near = Math.abs(px - atX - x) < half + reach && Math.abs(py - atY - y) < 0.3 + reach;
        return other !== place && near;
      });
      return covered.length + 2 * overboard;
    };
    return spots.reduce((best, spot) => (crowding(spot) < crowding(best) ? spot : best));
  }

  #arrow(place) {
    const [, next] = this.#box.linksFrom.get(place)?.[0] ?? [];
    if (!next) return null;
    const [[x, y], [toX, toY]] = [place, next].map((p) => this.#points.get(p));
    const transform = `rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
    return svg("path", { class: "arrow", d: "M-.2 0H.2M.03-.17L.2 0L.03 .17", transform });
  }

  #piece({ name, owner, number }) {
    const afloat = this.#box.board.surface === "sea";
    const token = svg(
      "g",
      { class: "piece", "data-key": `piece:${name}`, "--seat": this.#box.colours.get(owner) },
      svg("title"),
      svg("circle", { class: "halo", r: 0.5 }),
      svg("path", { class: "body", d: owner ? (afloat ? BOAT : PAWN) : TOKEN }),
      svg("text", { y: owner ? 0.2 : 0 }, owner ? number : name[0].toUpperCase()),
      svg("g", { class: "badges" }),
    );
    this.#tokens.set(name, token);
    return token;
  }

  #lodgers(yard) {
    const { owner } = this.#box.places.get(yard);
    return [...this.#box.pieces.values()].filter((p) => p.owner === owner).map(({ name }) => name);
  }

  #offset(kind, index, count) {
    const radius = count === 1 ? 0 : ({ yard: 0.82, town: 0.3 + count * 0.06 }[kind] ?? 0.22);
    return polar(radius, Math.PI * ((2 * index) / count + (count === 2 ? 1 : 1.25)));
  }

  #arrange() {
    for (const [at, standing] of grouped(this.#standing, ([, at]) => at)) {
      const names = standing.map(([name]) => name);
      for (const name of names) this.#tokens.get(name).classList.toggle("away", !at);
      if (!at) continue;
      const kind = this.#kinds.get(at);
      const slots = kind === "yard" ? [...new Set([...this.#lodgers(at), ...names])] : names;
      const roomy = kind === "yard" || kind === "town";
      const scale = slots.length > (roomy ? 4 : 1) ? 0.8 : kind === "town" ? 1.3 : 1.15;
      for (const name of names) {
        const [[x, y], [dx, dy]] = [
          this.#points.get(at),
          this.#offset(kind, slots.indexOf(name), slots.length),
        ];
        this.#tokens.get(name).style.transform =
          `translate(${x + dx}px, ${y + dy}px) scale(${scale})`;
      }
    }
  }

  /** A variable of a place: a disc for a seat, a piece's symbol, or else its value in writing. */
  #mark(name, value) {
    const { place } = this.#box.parts(name);
    if (!place) return null;
    const colour = this.#box.colours.get(value);
    const words = value === true ? "●" : this.#box.words(value);
    const held = this.#box.board.standing.flatMap(({ values }) => values);
    const { symbol, letter } = held.find((thing) => thing.name === value) ?? {};
    const written = String(symbol ?? letter ?? words);
    const size = Math.min(0.85, 1.3 / written.length);
    return svg(
      "g",
      { transform: `translate(${this.#points.get(place)})`, "--seat": colour, "data-var": name },
      svg("title", {}, `${this.#box.words(place)}: ${words}`),
      colour && words.length > 1
        ? svg("circle", { r: 0.38 })
        : svg("text", { "font-size": size }, colour ? written.toUpperCase() : written),
    );
  }
}
