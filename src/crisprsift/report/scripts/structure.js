// A secondary structure, drawn from its dot-bracket string with every loop as a regular polygon.
import { svg } from "./dom.js";
import { BASE_COLOUR, COLOUR, drawing, label, rule } from "./figure.js";

const BASE_SPACING = 19;
// Corners of the outer loop that stay empty, to part the two ends.
const END_GAP = 2;

function partnersOf(dotBracket) {
  const [partners, open] = [[], []];
  [...dotBracket].forEach((symbol, at) => {
    if (symbol === "(") open.push(at);
    if (symbol === ")") partners[(partners[at] = open.pop())] = at;
  });
  return partners;
}

/** The bases from `first` to `last` that lie on one loop: unpaired ones, and both of each pair that leaves it. */
function loopBases(partners, first, last) {
  const bases = [];
  for (let at = first; at <= last; at++) {
    bases.push(at);
    if (partners[at] > at) bases.push((at = partners[at]));
  }
  return bases;
}

/** Points one unit apart. A stacked pair is a loop of four bases, and so a square. */
function layOut(partners, length) {
  const points = [];
  const walk = (bases, corners, [x, y], heading) => {
    for (const base of bases) {
      heading += (2 * Math.PI) / corners;
      points[base] = [(x += Math.cos(heading)), (y += Math.sin(heading))];
    }
    for (const base of bases.filter((each) => partners[each] > each)) {
      const [from, to] = [points[partners[base]], points[base]];
      const inner = loopBases(partners, base + 1, partners[base] - 1);
      walk(inner, inner.length + 2, to, Math.atan2(to[1] - from[1], to[0] - from[0]));
    }
  };
  const outer = loopBases(partners, 0, length - 1);
  const corners = outer.length + END_GAP;
  // Begun so that the gap lies at the bottom.
  walk(outer, corners, [0, 0], (-Math.PI * (outer.length + 2)) / corners);
  return points;
}

/** The points, turned so that the longest stem stands upright. */
function upright(points, partners) {
  let [longest, run, base] = [0, 0, 0];
  points.forEach((_, at) => {
    run = partners[at] > at ? (partners[at - 1] === partners[at] + 1 ? run : 0) + 1 : 0;
    if (run > longest) [longest, base] = [run, at];
  });
  if (!longest) return points;
  const [cos, sin] = [0, 1].map((axis) => points[partners[base]][axis] - points[base][axis]);
  return points.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
}

export function structureFigure(name, sequence, [dotBracket, energy]) {
  const partners = partnersOf(dotBracket);
  const points = upright(layOut(partners, sequence.length), partners).map(([x, y]) => [
    x * BASE_SPACING,
    y * BASE_SPACING,
  ]);
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [width, height] = [
    Math.max(Math.max(...xs) - Math.min(...xs) + 60, 300),
    Math.max(...ys) - Math.min(...ys) + 78,
  ];
  const shift = `translate(${(width - Math.max(...xs) - Math.min(...xs)) / 2} ${24 - Math.min(...ys)})`;
  const endLabel = (text, at, neighbour) => {
    const [x, y] = points[at].map(
      (value, axis) => value + 0.9 * (value - (points[neighbour] ?? [0, 0])[axis]),
    );
    return label(x, y + 4, text, { fill: COLOUR.muted, "font-size": 11 });
  };
  const bases = points.map(([x, y], at) => [
    svg("circle", { cx: x, cy: y, r: 7.6, fill: "#fff" }),
    svg("circle", {
      cx: x,
      cy: y,
      r: 7.6,
      fill: BASE_COLOUR[sequence[at]] ?? COLOUR.grey,
      "fill-opacity": 0.38,
    }),
    label(x, y + 3.6, sequence[at].replace("T", "U"), { "font-size": 10, "font-weight": "bold" }),
  ]);
  const text = `${name}, ${energy.toFixed(1).replace("-", "−")} kcal/mol`;
  return drawing(
    { width, height, title: `Secondary structure of ${text}`, shrink: 0 },
    svg(
      "g",
      { transform: shift },
      svg("polyline", { points: points.join(" "), fill: "none", stroke: COLOUR.grey, "stroke-width": 1.2 }),
      points.map(
        (point, at) =>
          partners[at] > at &&
          rule(...point, ...points[partners[at]], { stroke: COLOUR.ink, "stroke-width": 3 }),
      ),
      bases,
      endLabel("5′", 0, 1),
      endLabel("3′", points.length - 1, points.length - 2),
    ),
    label(width / 2, height - 6, text),
  );
}
