// Draws the parts of a board that never change, from its picture among the components.

import { svg } from "./dom.js";
import { island, pathThrough, polar, scenery } from "./scenery.js";

export const CELLS = ["square", "crossing", "hexagon"];
export const TALLEST_STACK = 5;
const REACH = { dot: 0.34, yard: 1.6, town: 0.85 };
const MARGIN = {
  field: 1.05,
  dot: 1.2,
  yard: 2.1,
  town: 1.9,
  pit: 1,
  store: 0.85,
  hexagon: 1,
  tray: 0.95,
};
const TWO_SIDED = ["chequered", "pits", "points"];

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

export class Ground {
  /** Where each place and the middle of each named link lies, as the viewer sits. */
  points = new Map();
  /** The element of each place and each named link. */
  elements = new Map();
  #box;
  #spots;
  #angle;

  constructor(box, spots) {
    const { board } = box;
    const { tracks, labels, strokes, lanes } = board.picture;
    [this.#box, this.#spots, this.#angle] = [box, spots, angleFor(box)];
    for (const place of spots.keys()) this.points.set(place, this.turned(board.positions[place]));
    const places = [...this.points.values()];
    for (const [name, { ends }] of Object.entries(tracks)) {
      this.points.set(name, this.turned([0, 1].map((n) => (ends[0][n] + ends[1][n]) / 2)));
    }
    const bounds = this.#bounds();
    const rings = board.shapes.filter(
      ({ form, places }) => form === "ring" && spots.get(places[0]).figure === "field",
    );
    const turn = { transform: `rotate(${degrees(this.#angle)})` };
    const links = board.named_links.map((link) => this.#link(link, tracks[link.name]));
    const ruled = strokes.filter(({ seat }) => !seat).map((line) => this.#stroke(line));
    const sides = strokes.filter(({ seat }) => seat).map((side) => this.#stroke(side));
    const kind = ["board", board.surface, links.length && "linked"].filter(Boolean);
    this.element = svg(
      "svg",
      { class: kind.join(" "), viewBox: Object.values(bounds).join(" "), role: "group" },
      scenery(board.surface, bounds, places),
      rings.map(({ places }) => svg("path", { class: "infield", d: `${this.path(places)}Z` })),
      lanes.map((ends) => this.#lane(ends)),
      svg("g", turn, links, ruled),
      [...spots].map(([place, spot]) => this.#place(place, spot)),
      svg("g", turn, sides),
      labels.map(({ text, at }) => svg("text", { class: "label", ...this.xy(at) }, text)),
      this.#key(bounds),
    );
  }

  turned([x, y]) {
    const [cos, sin] = polar(1, this.#angle);
    return [x * cos - y * sin, x * sin + y * cos].map((n) => Math.round(n * 1000) / 1000);
  }

  xy(point) {
    const [x, y] = this.turned(point);
    return { x, y };
  }

  path(places) {
    return pathThrough(places.map((place) => this.points.get(place)));
  }

  lodgers(yard) {
    const { owner } = this.#box.places.get(yard);
    return [...this.#box.pieces.values()].filter((p) => p.owner === owner).map(({ name }) => name);
  }

  /** Where one of several things on a place stands: in its row, or else round its middle. */
  offset(place, index, count) {
    const { figure, stack } = this.#spots.get(place) ?? {};
    if (stack) {
      const step = Math.min(0.96, (TALLEST_STACK - 1) / (count - 1));
      return this.turned(stack).map((n) => n * index * step);
    }
    const radius = count === 1 ? 0 : ({ yard: 0.82, town: 0.3 + count * 0.06 }[figure] ?? 0.22);
    return polar(radius, Math.PI * ((2 * index) / count + (count === 2 ? 1 : 1.25)));
  }

  spotFor(place, index, count) {
    const [[x, y], [dx, dy]] = [this.points.get(place), this.offset(place, index, count)];
    return [x + dx, y + dy];
  }

  #bounds() {
    const reaches = [
      ...[...this.#spots].map(([p, s]) => [this.points.get(p), MARGIN[s.figure] ?? 0.85]),
      ...this.#box.board.picture.labels.map(({ at }) => [this.turned(at), 0.48]),
    ];
    const edge = (axis, way) =>
      way * reaches.reduce((far, [at, r]) => Math.max(far, way * at[axis] + r), -Infinity);
    const [x, y] = [edge(0, -1), edge(1, -1)];
    return {
      x,
      y,
      width: edge(0, 1) - x,
      height: edge(1, 1) - y + (this.#box.board.picture.key ? 0.45 : 0),
    };
  }

  #key({ x, y, width, height }) {
    const { key } = this.#box.board.picture;
    const size = `${Math.min(0.3, (1.7 * (width - 0.5)) / key.length)}px`;
    const at = {
      x: x + width / 2,
      y: y + height - (this.#box.board.surface === "sea" ? 0.6 : 0.48),
    };
    return key && svg("text", { class: "label", ...at, "--size": size }, key);
  }

  #colour(place) {
    return this.#box.colours.get(this.#spots.get(place).seat ?? place);
  }

  #lane(ends) {
    const owned = ends.find((end) => this.#box.colours.has(this.#box.places.get(end).owner ?? end));
    return svg("path", {
      class: "lane",
      d: this.path(ends),
      "--seat": owned && this.#colour(owned),
    });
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
    this.elements.set(name, element);
    return element;
  }

  #place(place, spot) {
    const { figure, dark, stack } = spot;
    const colour = this.#colour(place);
    const classes = ["place", figure, CELLS.includes(figure) && "cell", colour && "owned"];
    if (dark !== undefined) classes.push(dark ? "dark" : "light");
    const transform = stack && this.turned(stack)[1] < 0 && "rotate(180)";
    const element = svg(
      "g",
      {
        class: classes.filter(Boolean).join(" "),
        transform: `translate(${this.points.get(place)})`,
        "data-key": `place:${place}`,
        "--seat": colour,
      },
      svg("title"),
      figure === "town" && this.#land(place),
      svg("path", { class: "spot", d: this.#box.board.picture.outlines[figure], transform }),
      this.#details(place, spot),
      stack
        ? svg("rect", {
            class: "halo",
            x: -0.48,
            y: -0.5,
            width: 0.96,
            height: 5,
            rx: 0.2,
            transform,
          })
        : svg("circle", { class: "halo", r: this.#reach(figure) }),
    );
    this.elements.set(place, element);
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
      const at = figure === "pit" ? this.xy(name_at) : { x: name_at[0], y: name_at[1] };
      // A hollow's rim has its owner's colour, and there is no room for the owner's name.
      const short = { pit: number, store: owner && box.parts(place).base }[figure];
      return svg("text", { class: "name", ...at }, short ?? box.words(place));
    }
    if (figure === "bar" || figure === "tray") {
      return svg("text", { class: "name", ...this.xy([0, 3.6 * stack[1]]) }, box.parts(place).base);
    }
    if (figure === "yard") {
      return this.lodgers(place).map((_, index, all) => {
        const [cx, cy] = this.offset(place, index, all.length);
        return svg("circle", { class: "socket", cx, cy, r: 0.47 });
      });
    }
    return figure === "field" && seat && !owner && this.#arrow(place);
  }

  #arrow(place) {
    const [, next] = this.#box.linksFrom.get(place)?.[0] ?? [];
    if (!next) return null;
    const [[x, y], [toX, toY]] = [place, next].map((p) => this.points.get(p));
    const transform = `rotate(${degrees(Math.atan2(toY - y, toX - x))})`;
    return svg("path", { class: "arrow", d: "M-.2 0H.2M.03-.17L.2 0L.03 .17", transform });
  }
}
