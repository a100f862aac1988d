// What all figures share. They are styled by attributes alone, so that a saved one looks the same.
import { button, el, save, svg, thousands } from "./dom.js";

// Okabe and Ito's palette, which readers with any kind of colour blindness can tell apart.
export const COLOUR = {
  blue: "#0072b2",
  orange: "#e69f00",
  green: "#009e73",
  purple: "#cc79a7",
  vermilion: "#d55e00",
  sky: "#56b4e9",
  yellow: "#f0e442",
  ink: "#1b2733",
  muted: "#566474",
  grey: "#8895a3",
  line: "#d9dfe6",
  repeat: "#33475b",
  spacer: "#e1e7ee",
};
export const BASE_COLOUR = { A: COLOUR.green, C: COLOUR.blue, G: COLOUR.orange, T: COLOUR.vermilion };

const TYPE_COLOUR = new Map([
  ["I", COLOUR.blue],
  ["II", COLOUR.orange],
  ["III", COLOUR.green],
  ["IV", COLOUR.purple],
  ["V", COLOUR.vermilion],
  ["VI", COLOUR.sky],
]);
const FONT = "Arial, Helvetica, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");

export function subtypeColour(subtype) {
  return TYPE_COLOUR.get(subtype.split("-")[0]) ?? COLOUR.grey;
}

export function textWidth(text, size = 12) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** It may shrink to `shrink` of its width. In less room than that, it scrolls. */
export function drawing({ width, height, title, shrink = 0.65 }, ...children) {
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      role: "img",
      "aria-label": title,
      "font-family": FONT,
      "font-size": 12,
      fill: COLOUR.ink,
    },
    children,
  );
  picture.style.cssText = `max-width: ${width * 1.15}px; min-width: ${width * shrink}px`;
  return picture;
}

export function label(x, y, text, attributes = {}) {
  return svg("text", { x, y, "text-anchor": "middle", ...attributes }, text);
}

export function rule(x1, y1, x2, y2, attributes = {}) {
  return svg("line", { x1, y1, x2, y2, stroke: COLOUR.line, ...attributes });
}

export function tip(text) {
  return svg("title", {}, text);
}

/** Round whole numbers from `low` to `high`, about `count` of them. */
export function ticks(low, high, count) {
  const rough = Math.max((high - low) / count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** A line with the contig's coordinates beneath it. Those that would leave the figure's `width` are left out. */
export function coordinateAxis({ low, high, x, y, width }) {
  const fits = (position) =>
    Math.min(x(position), width - x(position)) > textWidth(thousands(position), 11) / 2;
  return [
    rule(x(low), y, x(high), y, { stroke: COLOUR.grey }),
    ticks(low, high, width / 110)
      .filter(fits)
      .map((position) => [
        rule(x(position), y, x(position), y + 4, { stroke: COLOUR.grey }),
        label(x(position), y + 16, thousands(position), { "font-size": 11, fill: COLOUR.muted }),
      ]),
  ];
}

/** A row of [draw(x, y), text] keys, starting at `x`. */
export function legend(x, y, keys) {
  return keys.map(([draw, text]) => {
    const key = [draw(x + 7, y), label(x + 20, y + 4, text, { "text-anchor": "start", fill: COLOUR.muted })];
    x += textWidth(text) + 40;
    return key;
  });
}

export function figureBox(picture) {
  return el("div", { class: "figure scrolls" }, picture);
}

/** Saves the figure that `box` holds at the time of the click. */
export function saveFigureButton(box, name) {
  const onclick = () => {
    const copy = box.querySelector("svg").cloneNode(true);
    copy.removeAttribute("style");
    for (const part of copy.querySelectorAll(".on-screen")) part.remove();
    // A contig's name may hold control characters, which XML can't.
    const xml = new XMLSerializer()
      .serializeToString(copy)
      .replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
    save(`${name}.svg`, "image/svg+xml", [xml]);
  };
  return button("Save SVG", onclick);
}
