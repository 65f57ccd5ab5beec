// What lies under the places: a wooden board, a sea chart, paper, or plain felt.

import { svg } from "./dom.js";

const WOODEN = ["wood", "chequered", "lined", "pits", "points"];

export const pathThrough = (points) => `M${points.map((point) => point.join(" ")).join("L")}`;

export const polar = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle)];

export const range = (count) => Array.from({ length: Math.max(0, Math.floor(count)) }, (_, n) => n);

/** Numbers that look random and depend only on a name, so a coast is the same for everyone. */
function noise(name) {
  let state = [...name].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 99991, 7);
  return () => ((state = (state * 16807 + 11) % 2147483647) % 1000) / 1000;
}

function frame({ x, y, width, height }, inset, attributes) {
  const [w, h] = [width - 2 * inset, height - 2 * inset];
  return svg("rect", { x: x + inset, y: y + inset, width: w, height: h, ...attributes });
}

export function scenery(surface, bounds, points) {
  if (surface === "sea") return chart(bounds, points);
  return WOODEN.includes(surface) ? wood(bounds) : frame(bounds, 0, { class: "cloth", rx: 0.18 });
}

function wood(bounds) {
  const { x, y, width, height } = bounds;
  const next = noise("grain");
  const grain = range(Math.min(70, 4 * height)).map(() => {
    const [top, sway] = [y + 0.5 + next() * (height - 1), () => (next() - 0.5) * 0.9];
    const d = `M${x} ${top}c${width / 3} ${sway()} ${width * 0.6} ${sway()} ${width} ${sway() / 3}`;
    return svg("path", { class: "grain", d, "stroke-width": 0.02 + next() ** 3 * 0.3 });
  });
  return [
    frame(bounds, 0, { class: "plank", rx: 0.5 }),
    grain,
    frame(bounds, 0.1, { class: "rim", rx: 0.45 }),
  ];
}

function chart(bounds, points) {
  const { x, y, width, height } = bounds;
  const [roseX, roseY, room] = openWater(bounds, points);
  const rhumbs = range(32).map((n) => polar(width + height, (n * Math.PI) / 16));
  const graticule = [
    range(width / 3).map((n) => `M${x + 3 * n + 1.5} ${y}v${height}`),
    range(height / 3).map((n) => `M${x} ${y + 3 * n + 1.5}h${width}`),
  ];
  return [
    svg("clipPath", { id: "waters" }, frame(bounds, 0.3, {})),
    frame(bounds, 0, { class: "margin", rx: 0.12 }),
    frame(bounds, 0.3, { class: "water" }),
    svg(
      "g",
      { "clip-path": "url(#waters)" },
      svg("path", { class: "graticule", d: graticule.flat().join("") }),
      svg("path", { class: "rhumb", d: rhumbs.map((to) => `M${roseX} ${roseY}l${to}`).join("") }),
      skerries(bounds, [...points, [roseX, roseY]]),
    ),
    room > 1.6 && rose(roseX, roseY, Math.min(1.5, room - 1)),
    frame(bounds, 0.24, { class: "neatline" }),
    frame(bounds, 0.24, { class: "scale" }),
  ];
}

const clearance = (points, [x, y]) =>
  points.reduce((least, [px, py]) => Math.min(least, Math.hypot(px - x, py - y)), Infinity);

function openWater({ x, y, width, height }, points) {
  const spots = range(400).map((n) => {
    const [across, down] = [(width * ((n % 20) + 0.5)) / 20, (height * (n / 20 + 0.5)) / 21];
    const shore = Math.min(across, down, width - across, height - down) + 0.3;
    return [x + across, y + down, Math.min(shore, clearance(points, [x + across, y + down]))];
  });
  return spots.reduce((best, spot) => (spot[2] > best[2] ? spot : best));
}

function skerries({ x, y, width, height }, points) {
  const next = noise("skerries");
  const taken = [...points];
  return range(40).map((n) => {
    const spot = [x + next() * width, y + next() * height];
    if (clearance(taken, spot) < 2.3) return null;
    taken.push(spot);
    return svg(
      "g",
      { class: "skerry", transform: `translate(${spot})` },
      island(`${n}`, 0.12 + next() * 0.3),
    );
  });
}

function rose(x, y, radius) {
  const point = (n, length) => {
    const angle = (n * Math.PI) / 4;
    const half = (side, shade) => {
      const corners = [[0, 0], polar(length, angle), polar(0.2, angle + (side * Math.PI) / 4)];
      return svg("path", { class: shade, d: `${pathThrough(corners)}Z` });
    };
    return [half(1, "dark"), half(-1, "pale")];
  };
  return svg(
    "g",
    { class: "rose", transform: `translate(${x} ${y}) scale(${radius})` },
    svg("circle", { r: 0.72 }),
    svg("circle", { r: 0.64 }),
    [1, 3, 5, 7].map((n) => point(n, 0.62)),
    [0, 2, 4, 6].map((n) => point(n, 1)),
    svg("text", { y: -1.16 }, "N"),
  );
}

/** A coast round the origin, with its shallows. */
export function island(name, radius) {
  const next = noise(name);
  const corners = range(13).map((n) => polar(radius * (0.72 + next() * 0.55), (n * Math.PI) / 6.5));
  const middle = (n) =>
    [0, 1].map((axis) => (corners[n % 13][axis] + corners[(n + 1) % 13][axis]) / 2);
  const d = `M${middle(12)}${corners.map((corner, n) => `Q${corner} ${middle(n)}`).join("")}Z`;
  return ["shoal", "shallows", "land"].map((part) => svg("path", { class: part, d }));
}
