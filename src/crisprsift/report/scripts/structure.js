// A secondary structure, drawn from its dot-bracket string and ViennaRNA's layout.
import { svg } from "./dom.js";
import { BASE_COLOUR, COLOUR, drawing, label, rule } from "./figure.js";

const BASE_SPACING = 19;
const NO_STEP = "n".charCodeAt(0);
const STEP = 15;

function partnersOf(dotBracket) {
  const [partners, open] = [[], []];
  [...dotBracket].forEach((symbol, at) => {
    if (symbol === "(") open.push(at);
    if (symbol === ")") partners[(partners[at] = open.pop())] = at;
  });
  return partners;
}

/** Points one unit apart, from the letters that spell each step's x and y. */
function follow(path) {
  const points = [[0, 0]];
  for (let at = 0; at < path.length; at += 2)
    points.push(points.at(-1).map((value, axis) => value + (path.charCodeAt(at + axis) - NO_STEP) / STEP));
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
  const across = [0, 1].map((axis) => points[partners[base]][axis] - points[base][axis]);
  const [cos, sin] = across.map((length) => length / Math.hypot(...across));
  return points.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
}

export function structureFigure(name, sequence, [dotBracket, energy, path]) {
  const partners = partnersOf(dotBracket);
  const points = upright(follow(path), partners).map(([x, y]) => [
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
