// The sequences that the viewer can show, and how it draws them.
import { block, loadDetails } from "./data.js";
import { reverseComplement } from "./dna.js";
import { address, counted, el, marked, span, svg, thousands } from "./dom.js";
import { COLOUR, coordinateAxis, drawing, rule, tip } from "./figure.js";

const MAP_WIDTH = 1140;

/**
 * A sample's whole contigs, or else each of its arrays with its flanks. A segment's first letter is at
 * position `first` of its contig. Each of its `arrays` has a row, and its `repeats`' ranges where known.
 */
export async function loadSegments({ assemblies }, sample, rows) {
  const details = await loadDetails();
  const marks = (row) => {
    const parts = details.get(row.id)?.parts ?? [];
    const repeats = parts.filter(([isRepeat]) => isRepeat).map(([, start, end]) => [start, end]);
    return { row, start: Number(row.cells.start), end: Number(row.cells.end), repeats };
  };
  if (assemblies.includes(sample)) {
    const contigs = await block(`assembly-${assemblies.indexOf(sample)}`);
    const segments = new Map(
      contigs.map(([contig, sequence]) => [
        contig,
        { contig, sequence, first: 1, arrays: [], isWhole: true },
      ]),
    );
    for (const row of rows) {
      const { arrays, sequence } = segments.get(row.cells.contig);
      arrays.push(...eitherSideOfOrigin(marks(row), sequence.length));
    }
    return [...segments.values()].filter(({ sequence }) => sequence);
  }
  return rows
    .filter((row) => row.hasSequence)
    .map((row) => {
      const {
        parts,
        flanks: [left, right],
      } = details.get(row.id);
      const transcribed = parts.map(([, , , sequence]) => sequence).join("");
      const sequence =
        left + (row.cells.strand === "-" ? reverseComplement(transcribed) : transcribed) + right;
      return {
        contig: row.cells.contig,
        sequence,
        first: row.cells.start - left.length,
        arrays: [marks(row)],
        isWhole: false,
      };
    });
}

function eitherSideOfOrigin(array, size) {
  const within = (shift) => (range) => range.map((at) => Math.min(Math.max(at - shift, 1), size));
  return [0, size]
    .filter((shift) => array.end > shift)
    .map((shift) => {
      const [start, end] = within(shift)([array.start, array.end]);
      const repeats = array.repeats.filter(([first, last]) => last > shift && first <= shift + size);
      return { ...array, start, end, repeats: repeats.map(within(shift)) };
    });
}

export function lastOf({ first, sequence }) {
  return first + sequence.length - 1;
}

export function segmentName(segment) {
  const { contig, sequence, arrays, isWhole } = segment;
  if (!isWhole) return `${contig}: ${span(segment.first, lastOf(segment))}`;
  return `${contig} (${thousands(sequence.length)} nt${arrays.length ? `, ${counted(arrays.length, "array")}` : ""})`;
}

/** The whole segment with its arrays, the motif's `hits` (offsets into it) and the part on view. */
export function segmentMap(segment, hits, [from, to], onJump) {
  const [low, high] = [segment.first, lastOf(segment)];
  const x = (position) => 4 + ((MAP_WIDTH - 8) * (position - low)) / Math.max(high - low, 1);
  const bar = (start, end, y, height, attributes) => {
    const width = Math.max(x(end) - x(start), 4);
    return svg("rect", { x: (x(start) + x(end) - width) / 2, width, y, height, rx: 1, ...attributes });
  };
  const arrays = segment.arrays.map(({ row, start, end }) => {
    const onclick = (event) => {
      event.stopPropagation();
      onJump(start);
    };
    return svg(
      "g",
      { onclick },
      tip(`${row.cells.subtype ?? "Array"}, ${span(start, end)}`),
      bar(start, end, 8, 18, { fill: COLOUR.repeat }),
    );
  });
  const hitPixels = new Set(hits.map((at) => Math.round(x(low + at))));
  const picture = drawing(
    { width: MAP_WIDTH, height: 66, title: `Map of ${segment.contig}`, shrink: 0 },
    bar(low, high, 12, 10, { fill: COLOUR.spacer }),
    bar(from, to, 2, 40, { fill: COLOUR.sky, "fill-opacity": 0.18, stroke: COLOUR.blue }),
    arrays,
    [...hitPixels].map((pixel) => rule(pixel, 30, pixel, 39, { stroke: COLOUR.vermilion })),
    coordinateAxis({ low, high, x, y: 45, width: MAP_WIDTH }),
  );
  picture.dataset.action = "";
  picture.addEventListener("click", (event) => {
    const { left, width } = picture.getBoundingClientRect();
    onJump(Math.round(low + ((event.clientX - left) / width) * (high - low)));
  });
  return picture;
}

/** The lines from position `from` to `to`, beneath a ruler. */
export function letterLines(segment, [from, to], lineLength, { motif, find, current }) {
  const letters = (start, end) =>
    segment.sequence.slice(Math.max(start - segment.first, 0), end - segment.first + 1);
  const classes = new Array(to - from + 1).fill("");
  const paint = (start, end, name) =>
    classes.fill(name, Math.max(start - from, 0), Math.max(end - from + 1, 0));
  const visible = segment.arrays.filter(({ start, end }) => start <= to && end >= from);
  for (const { start, end, repeats } of visible) {
    paint(start, end, "in-spacer");
    for (const repeat of repeats) paint(...repeat, "in-repeat");
  }
  if (motif) {
    // A hit may start before the first line, or end after the last.
    const early = Math.max(from - motif.length + 1, segment.first);
    for (const { at, forward } of find(letters(early, to + motif.length - 1))) {
      paint(early + at, early + at + motif.length - 1, forward ? "hit-forward" : "hit-reverse");
    }
    if (current?.segment === segment) {
      const start = segment.first + current.at;
      paint(start, start + motif.length - 1, `hit-${current.forward ? "forward" : "reverse"} hit-current`);
    }
  }

  const digits = thousands(lastOf(segment)).length;
  const tens = Array.from({ length: lineLength / 10 }, (_, at) => `|${at ? `+${10 * at}` : ""}`.padEnd(10));
  const lines = [
    el("div", { class: "position", "aria-hidden": "true" }, " ".repeat(digits + 2), tens.join("")),
  ];
  for (let start = from; start <= to; start += lineLength) {
    const line = marked(
      letters(start, Math.min(start + lineLength - 1, to)),
      (at) => classes[start - from + at],
    );
    const starting = visible.filter(
      (array) => Math.max(array.start, from) >= start && Math.max(array.start, from) < start + lineLength,
    );
    lines.push(
      starting.map(({ row, start, end }) =>
        el(
          "a",
          { class: "array-mark", href: address("array", { id: row.id }) },
          [row.cells.subtype, "array", span(start, end)].filter(Boolean).join(" "),
        ),
      ),
      el("div", {}, el("span", { class: "position" }, `${thousands(start).padStart(digits)}  `), line),
    );
  }
  return lines;
}
