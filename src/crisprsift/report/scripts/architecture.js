// An array's figure, along the forward strand: its cas genes to scale, and beneath them its repeats and spacers.
import { strandSign } from "./calls.js";
import { callOf, GENES } from "./data.js";
import { counted, shortened, span, svg, thousands } from "./dom.js";
import { describeElement } from "./elements.js";
import { COLOUR, coordinateAxis, drawing, label, legend, rule, textWidth, tip } from "./figure.js";

const LOCUS_WIDTH = 1140;
const MARGIN = 16;
// nt. An array further from its system would shrink the genes to nothing.
const ARRAY_REACH = 12_000;
const MAX_UNITS_IN_A_ROW = 32;
const ROW_HEIGHT = 50;
const GENE_ROLES = [
  { pattern: /^(cas[124](?!\d)|csn2)/i, name: "Adaptation", colour: COLOUR.orange },
  { pattern: /^cas6/i, name: "Processing", colour: COLOUR.green },
  { pattern: /./, name: "Interference and other", colour: COLOUR.sky },
];
const REPEAT_KINDS = {
  exact: { name: "Repeat", style: { fill: COLOUR.repeat, stroke: COLOUR.repeat } },
  variant: { name: "Variant repeat", style: { fill: "#9fb2c6", stroke: COLOUR.repeat } },
  degenerate: { name: "Degenerate", style: { fill: "#fff", stroke: COLOUR.vermilion, "stroke-width": 2 } },
  partial: { name: "Partial", style: { fill: "#fff", stroke: COLOUR.repeat, "stroke-dasharray": "3 2" } },
};

export function casGenes(cells) {
  return cells[GENES].map(([name, start, end, strand]) => ({
    name,
    start,
    end,
    strand,
    role: GENE_ROLES.find(({ pattern }) => pattern.test(name)),
  }));
}

/** Gives the picture, and `select(element)`, which points one out. Null if there is nothing to draw. */
export function architecture(cells, elements, isCircular, onPick) {
  const genes = casGenes(cells);
  if (!genes.length && !elements.length) return null;
  const locus = genes.length
    ? locusTrack(unrolled([arrayFeature(cells), ...genes], isCircular && Number(cells.contig_length)))
    : { height: 22, keys: [] };
  const units = elements.length
    ? unitRows(cells, elements, locus, onPick)
    : { bottom: locus.height, keys: [] };
  const title = `${shortened(cells.contig, 60)}: ${span(cells.start, cells.end)}`;
  const summary = [
    cells.n_repeats && counted(cells.n_repeats, "repeat"),
    callOf(cells),
    `strand ${strandSign(cells.strand)}`,
  ];
  const picture = drawing(
    { width: LOCUS_WIDTH, height: units.bottom + 26, title: `Architecture of ${title}` },
    label(MARGIN, 13, title, { "text-anchor": "start", "font-weight": "bold" }),
    label(LOCUS_WIDTH - MARGIN, 13, summary.filter(Boolean).join(" · "), {
      "text-anchor": "end",
      fill: COLOUR.muted,
    }),
    units.shapes,
    locus.shapes,
    legend(MARGIN, units.bottom + 14, [...units.keys, ...locus.keys]),
  );
  return { picture, select: (element) => units.select?.(element) };
}

/** A system's genes, with those of its arrays that lie near enough to be drawn to the same scale. */
export function systemFigure(system, arrays) {
  const onContig = arrays.filter(({ cells }) => cells.contig === system.contig).map(({ cells }) => arrayFeature(cells));
  const remnant = system.remnant && { ...arrayFeature({ start: system.remnant_start, end: system.remnant_end }), name: "remnant" };
  const features = unrolled(
    [...casGenes(system), ...onContig, remnant].filter(Boolean),
    system.circular === "yes" && Number(system.contig_length),
  );
  const [low, high] = [features[0].start, features[0].start + (system.end - system.start)];
  const locus = locusTrack(
    features.filter(({ start, end }) => start < high + ARRAY_REACH && end > low - ARRAY_REACH),
    0,
  );
  return drawing(
    { width: LOCUS_WIDTH, height: locus.height + 22, title: `Genes and arrays of the ${system.subtype} system` },
    locus.shapes,
    legend(MARGIN, locus.height + 10, locus.keys),
  );
}

function arrayFeature({ start, end, strand }) {
  return { name: "CRISPR", start: Number(start), end: Number(end), strand: strand ?? "." };
}

/** On a circle of `length`, each feature moves by a turn if that brings it nearer to the first. */
function unrolled(features, length) {
  if (!length) return features;
  const turns = features.map(({ start }) => Math.round((features[0].start - start) / length));
  const least = Math.min(...turns);
  return features.map((feature, at) => {
    const shift = (turns[at] - least) * length;
    return { ...feature, start: feature.start + shift, end: feature.end + shift };
  });
}

function arrow(left, right, y, strand, attributes) {
  const [tail, point] = strand === "-" ? [right, left] : [left, right];
  const neck = "+-".includes(strand) ? point - Math.sign(point - tail) * Math.min(9, right - left) : point;
  return svg("path", {
    d: `M${tail} ${y - 10}H${neck}L${point} ${y}L${neck} ${y + 10}H${tail}Z`,
    ...attributes,
  });
}

function diamond(x, y, width, height, style) {
  return svg("path", {
    d: `M${x - width / 2} ${y}L${x} ${y - height / 2}L${x + width / 2} ${y}L${x} ${y + height / 2}Z`,
    ...style,
  });
}

function swatchOf(fill) {
  return (x, y) =>
    svg("rect", {
      x: x - 7,
      y: y - 5,
      width: 14,
      height: 10,
      rx: 1,
      fill,
      stroke: COLOUR.grey,
      "stroke-width": 0.6,
    });
}

/** It zooms in on the first feature. */
function locusTrack(given, top = 22) {
  const features = [...given].sort((one, other) => one.start - other.start);
  const [low, high] = [features[0].start, Math.max(...features.map(({ end }) => end))];
  const x = (position) => MARGIN + ((LOCUS_WIDTH - 2 * MARGIN) * (position - low)) / (high - low);

  // A name goes on the lowest level where it has room.
  const levelEnds = [];
  const names = features.map(({ name, start, end }) => {
    const half = textWidth(name) / 2 + 3;
    const centre = Math.min(Math.max(x((start + end) / 2), half), LOCUS_WIDTH - half);
    const free = levelEnds.findIndex((taken) => taken <= centre - half);
    const level = free < 0 ? levelEnds.length : free;
    levelEnds[level] = centre + half;
    return { centre, level };
  });
  const y = top + 20 + 14 * levelEnds.length;
  const shapes = features.map(({ name, start, end, strand, role }, at) => {
    const { centre, level } = names[at];
    const style = { fill: role?.colour ?? COLOUR.repeat, stroke: COLOUR.repeat, "stroke-width": 0.7 };
    return svg(
      "g",
      {},
      tip(`${name}, ${span(start, end)}, strand ${strandSign(strand)}`),
      arrow(x(start), Math.max(x(end), x(start) + 2), y, strand, style),
      level > 0 && rule(centre, y - 11, centre, y - 13 - 14 * level),
      label(centre, y - 15 - 14 * level, name, role ? { "font-style": "italic" } : { "font-weight": "bold" }),
    );
  });
  return {
    height: y + 40,
    zoom: { left: x(given[0].start), right: x(given[0].end), top: y + 10 },
    shapes: [
      rule(x(low), y, x(high), y, { stroke: COLOUR.grey }),
      shapes,
      coordinateAxis({ low, high, x, y: y + 18, width: LOCUS_WIDTH }),
    ],
    keys: GENE_ROLES.filter((role) => features.some((gene) => gene.role === role)).map(({ name, colour }) => [
      swatchOf(colour),
      name,
    ]),
  };
}

function repeatKind({ mark, differences }) {
  return REPEAT_KINDS[mark] ?? (differences ? REPEAT_KINDS.variant : REPEAT_KINDS.exact);
}

function unitRows(cells, elements, locus, onPick) {
  const inOrder = cells.strand === "-" ? [...elements].reverse() : elements;
  const nSpacers = (elements.length - 1) / 2;
  const nRows = Math.max(Math.ceil(nSpacers / MAX_UNITS_IN_A_ROW), 1);
  const perRow = Math.ceil(nSpacers / nRows);
  const step = Math.min((LOCUS_WIDTH - 2 * MARGIN) / (perRow + 0.4), 96);
  const side = Math.min(step * 0.4, 26);
  const left = (LOCUS_WIDTH - perRow * step - side) / 2;
  const right = LOCUS_WIDTH - left;
  const top = locus.height + (locus.zoom ? 26 : 8);
  const rowY = (row) => top + 46 + row * ROW_HEIGHT;
  const centres = new Map();

  const shapes = inOrder.map((element, at) => {
    // The last repeat closes the last row.
    const row = Math.min(Math.floor(at / 2 / (perRow || 1)), nRows - 1);
    const [x, y] = [left + side / 2 + (at / 2 - row * perRow) * step, rowY(row)];
    centres.set(element, [x, y]);
    const { duplicate } = element;
    const box = { x: x - (step - side) / 2, y: y - 9, width: step - side, height: 18, rx: 2 };
    const small = { "font-size": 10, fill: COLOUR.muted };
    const drawn = element.isRepeat
      ? diamond(x, y, side, 28, repeatKind(element).style)
      : [
          svg("rect", {
            ...box,
            fill: duplicate?.colour ?? COLOUR.spacer,
            stroke: COLOUR.grey,
            "stroke-width": 0.6,
          }),
          label(x, y + 3.5, element.number, { "font-size": 10 }),
          duplicate && duplicate.first !== element.number && label(x, y + 21, `=${duplicate.first}`, small),
        ];
    return [
      at === 2 * row * perRow &&
        label(left, y - 18, thousands(element.start), { ...small, "text-anchor": "start" }),
      at === inOrder.length - 1 &&
        label(x + side / 2, y + 26, thousands(element.end), { ...small, "text-anchor": "end" }),
      svg("g", { "data-action": "", onclick: () => onPick(element) }, tip(describeElement(element)), drawn),
    ];
  });

  const pointer = svg("path", { class: "on-screen", d: "M0 0l5 7h-10z", fill: COLOUR.blue, display: "none" });
  const select = (element) => {
    const centre = centres.get(element);
    pointer.setAttribute("display", centre ? "inline" : "none");
    if (centre) pointer.setAttribute("transform", `translate(${centre[0]} ${centre[1] + 16})`);
  };
  const { zoom } = locus;
  const funnel =
    zoom &&
    svg("path", {
      d: `M${zoom.left} ${zoom.top}H${zoom.right}V${zoom.top + 28}L${right} ${top - 4}H${left}L${zoom.left} ${zoom.top + 28}Z`,
      fill: "#eaeff4",
    });
  const kinds = new Set(elements.filter(({ isRepeat }) => isRepeat).map(repeatKind));
  const keys = [
    ...Object.values(REPEAT_KINDS)
      .filter((kind) => kinds.has(kind))
      .map(({ name, style }) => [(x, y) => diamond(x, y, 10, 16, style), name]),
    [swatchOf(COLOUR.spacer), "Spacer"],
  ];
  const duplicate = elements.find((element) => element.duplicate)?.duplicate;
  if (duplicate) keys.push([swatchOf(duplicate.colour), "Duplicated spacer"]);
  return {
    shapes: [funnel, strandArrow(cells.strand, top + 12), shapes, pointer],
    bottom: rowY(nRows - 1) + 34,
    keys,
    select,
  };
}

function strandArrow(strand, y) {
  const centre = LOCUS_WIDTH / 2;
  const sign = { "+": 1, "-": -1 }[strand];
  if (!sign)
    return label(centre, y, "direction of transcription unknown", { fill: COLOUR.muted, "font-size": 11 });
  return [
    label(centre, y - 2, `transcription, ${strandSign(strand)} strand`, { "font-size": 11 }),
    svg("path", {
      d: `M${centre - 70 * sign} ${y + 6}h${134 * sign}v-3l${8 * sign} 3l${-8 * sign} 3v-3`,
      stroke: COLOUR.ink,
    }),
  ];
}
