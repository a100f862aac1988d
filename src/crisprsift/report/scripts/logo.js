// A sequence logo of aligned repeats.
import { counted, svg } from "./dom.js";
import { BASE_COLOUR, COLOUR, drawing, label, rule, tip } from "./figure.js";

// Outlines that fill a 100 by 100 box exactly, so that a letter's height is its value whatever fonts there are.
const GLYPHS = {
  A: "M0 100L38 0H62L100 100H77L68 74H32L23 100ZM38 57H62L50 22Z",
  C: "M96.5 31A50 50 0 1 0 96.5 69H73A28 33 0 1 1 73 31Z",
  G: "M96 30A50 50 0 1 0 100 50V46H54V63H76A28 33 0 1 1 72 30Z",
  T: "M0 0H100V18H62V100H38V18H0Z",
};

/** Each base's height in bits, lowest first. A column's height shrinks with its share of gaps. */
function stackOf(letters) {
  const counts = Object.keys(GLYPHS)
    .map((base) => [base, letters.filter((letter) => letter === base).length])
    .filter(([, count]) => count);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const information = counts.reduce(
    (bits, [, count]) => bits + (count / total) * Math.log2(count / total),
    2,
  );
  const copies = letters.filter((letter) => letter !== " ").length;
  return counts
    .map(([base, count]) => ({ base, count, bits: (information * count) / copies }))
    .sort((one, other) => one.bits - other.bits);
}

export function sequenceLogo({ consensus, copies }) {
  const columns = [...consensus].flatMap((letter, at) => (letter === "-" ? [] : [at]));
  const [left, floor, bitHeight, step] = [40, 108, 50, 20];
  const stacks = columns.map((column, at) => {
    const stack = stackOf(copies.map((copy) => copy[column]));
    const x = left + at * step;
    let y = floor;
    return svg(
      "g",
      {},
      tip(
        `Position ${at + 1}: ${stack
          .map(({ base, count }) => `${count} ${base}`)
          .reverse()
          .join(", ")}`,
      ),
      stack.map(({ base, bits }) => {
        y -= bits * bitHeight;
        const transform = `translate(${x + 1} ${y}) scale(${(step - 2) / 100} ${(bits * bitHeight) / 100})`;
        return svg("path", { d: GLYPHS[base], transform, fill: BASE_COLOUR[base], "fill-rule": "evenodd" });
      }),
      (at === 0 || (at + 1) % 5 === 0) &&
        label(x + step / 2, floor + 15, at + 1, { "font-size": 11, fill: COLOUR.muted }),
    );
  });
  const axis = [0, 1, 2].map((bits) => [
    rule(left - 8, floor - bits * bitHeight, left - 4, floor - bits * bitHeight, { stroke: COLOUR.grey }),
    label(left - 15, floor - bits * bitHeight + 4, bits, { "font-size": 11, fill: COLOUR.muted }),
  ]);
  return drawing(
    {
      width: left + columns.length * step + 4,
      height: floor + 20,
      title: `Sequence logo of ${counted(copies.length, "repeat")}`,
      shrink: 0.4,
    },
    rule(left - 4, floor, left - 4, floor - 2 * bitHeight, { stroke: COLOUR.grey }),
    axis,
    label(0, 0, "Bits", { transform: `translate(11 ${floor - bitHeight}) rotate(-90)`, fill: COLOUR.muted }),
    stacks,
  );
}
