// The overview's figures.
import { callOf, groupBy, isConfident, likeliest } from "./data.js";
import { counted, shortened, span, svg, thousands } from "./dom.js";
import { COLOUR, drawing, label, legend, rule, subtypeColour, textWidth, ticks, tip } from "./figure.js";
import { compareNames } from "./table.js";

// Narrower on a phone, where shrinking would leave the text too small.
const CHART_WIDTH = Math.min(620, Math.max(innerWidth, 400));
export const UNASSIGNED = "unassigned";

export function calledSubtype({ cells }) {
  return isConfident(cells) ? callOf(cells) : UNASSIGNED;
}

function columnLabels(names, step, x, y, isAbove) {
  const shown = names.map((name) => shortened(name, 12));
  const widest = Math.max(...shown.map((name) => textWidth(name)));
  if (widest < step - 2)
    return { height: 14, labels: (top) => shown.map((name, at) => label(x(at), y(top), name)) };
  const anchor = isAbove ? "start" : "end";
  const turned = (at, top) => ({
    "text-anchor": anchor,
    transform: `translate(${x(at) + 4} ${y(top) - (isAbove ? 0 : 9)}) rotate(-90)`,
  });
  return { height: widest + 2, labels: (top) => shown.map((name, at) => label(0, 0, name, turned(at, top))) };
}

/** Stacked bars: the confident calls of each subtype, and above them those for which it is only likeliest. */
export function subtypeChart(rows, noun, onPick) {
  const groups = groupBy(
    rows.filter(({ cells }) => callOf(cells)),
    ({ cells }) => likeliest(cells),
  );
  const subtypes = [...groups.keys()].sort(compareNames);
  const [left, top, plotHeight] = [58, 46, subtypes.length > 5 ? 210 : 140];
  const width = Math.max(CHART_WIDTH, left + 17 * subtypes.length);
  const step = (width - left) / subtypes.length;
  const most = Math.max(...[...groups.values()].map((group) => group.length));
  const x = (at) => left + (at + 0.5) * step;
  const y = (count) => top + plotHeight * (1 - count / most);
  const names = columnLabels(subtypes, step, x, (floor) => floor + 16, false);
  const block = (centre, side, low, high, colour, opacity) =>
    svg("rect", {
      x: centre - side / 2,
      width: side,
      y: high,
      height: low - high,
      fill: colour,
      "fill-opacity": opacity,
      stroke: colour,
    });

  const bars = subtypes.map((subtype, at) => {
    const all = groups.get(subtype).length;
    const confident = groups.get(subtype).filter(({ cells }) => isConfident(cells)).length;
    const [side, colour] = [Math.min(step * 0.7, 48), subtypeColour(subtype)];
    const fits = textWidth(thousands(most), 11) < step;
    const upright = {
      "text-anchor": "start",
      transform: `rotate(-90 ${x(at)} ${y(all) - 5}) translate(0 4)`,
      "font-size": 10,
    };
    return svg(
      "g",
      { "data-action": "", onclick: () => onPick(subtype) },
      tip(`${subtype}: ${thousands(confident)} confident, ${thousands(all - confident)} below the cut-off`),
      all > confident && block(x(at), side, y(confident), y(all), colour, 0.15),
      confident > 0 && block(x(at), side, y(0), y(confident), colour, 1),
      label(x(at), y(all) - 5, thousands(all), fits ? { "font-size": 11 } : upright),
    );
  });
  const swatch = (opacity) => (centre, middle) =>
    block(centre, 11, middle + 5.5, middle - 5.5, COLOUR.muted, opacity);
  const summary = subtypes.map((subtype) => `${subtype} ${groups.get(subtype).length}`).join(", ");
  return drawing(
    {
      width,
      height: y(0) + names.height + 10,
      title: `${counted(rows.length, noun)} by likeliest subtype: ${summary}`,
      shrink: 0.7,
    },
    ticks(0, most, 5).map((count) => [
      rule(left, y(count), width, y(count), { stroke: count ? "#edf0f4" : COLOUR.grey }),
      label(left - 6, y(count) + 4, thousands(count), {
        "text-anchor": "end",
        "font-size": 11,
        fill: COLOUR.muted,
      }),
    ]),
    label(0, 0, noun === "array" ? "Arrays" : "Repeats", {
      transform: `translate(11 ${y(most / 2)}) rotate(-90)`,
      fill: COLOUR.muted,
    }),
    bars,
    names.labels(y(0)),
    legend(width - 232, 8, [
      [swatch(1), "Confident"],
      [swatch(0.15), "Below the cut-off"],
    ]),
  );
}

/** A grid of counts. `samples` are [name, rows] pairs, and `subtypes` the columns, the same on every page. */
export function sampleGrid(samples, subtypes, onPick) {
  const names = samples.map(([name]) => shortened(name, 24));
  const left = Math.max(...names.map((name) => textWidth(name))) + 10;
  const width = Math.max(CHART_WIDTH, left + 17 * subtypes.length);
  const step = Math.min((width - left) / subtypes.length, 90);
  const rowHeight = samples.length > 8 ? 20 : 28;
  const x = (at) => left + (at + 0.5) * step;
  const headings = columnLabels(
    subtypes.map((subtype) => (subtype === UNASSIGNED ? "none" : subtype)),
    step,
    x,
    (floor) => floor - 6,
    true,
  );
  const top = headings.height + 8;

  const lines = samples.map(([sample, rows], line) => {
    const counts = groupBy(rows, calledSubtype);
    const y = top + line * rowHeight;
    const baseline = y + rowHeight / 2 + 3;
    const cells = subtypes.map((subtype, at) => {
      const box = { x: x(at) - step / 2 + 1, y, width: step - 2, height: rowHeight - 2, rx: 2 };
      const count = counts.get(subtype)?.length;
      if (!count) return svg("rect", { ...box, fill: "#f5f7f9" });
      // Never so dark that the count is hard to read.
      const opacity = Math.min(0.28 + 0.1 * Math.log2(count), 0.65);
      return svg(
        "g",
        { "data-action": "", onclick: () => onPick(sample, subtype) },
        tip(`${sample}: ${counted(count, `${subtype} array`)}`),
        svg("rect", { ...box, fill: subtypeColour(subtype), "fill-opacity": opacity }),
        label(x(at), baseline, count, { "font-size": Math.min(11, (1.7 * step) / String(count).length) }),
      );
    });
    const name = { "text-anchor": "end", "data-action": "", onclick: () => onPick(sample, "") };
    return [label(left - 8, baseline, [names[line], tip(sample)], name), cells];
  });
  const size = { width, height: top + samples.length * rowHeight };
  return drawing(
    { ...size, title: "Arrays of each subtype in each sample", shrink: 0.75 },
    headings.labels(top),
    lines,
  );
}

/** Each contig as a line of its own scale, with a pin for each array. `contigs` are [name, rows] pairs. */
export function contigMap(contigs, lengths, onPick) {
  const lineHeight = contigs.length > 2 ? 62 : 84;
  const top = contigs.length === 1 ? 50 : 0;
  const lines = contigs.map(([contig, rows], line) => {
    const length = lengths.get(contig);
    const end = length ?? rows.reduce((last, { cells }) => Math.max(last, cells.end), 0);
    const x = (position) => 16 + ((CHART_WIDTH - 32) * position) / end;
    const y = top + (line + 1) * lineHeight - 26;
    let labelledTo = -Infinity;
    const pins = [...rows]
      .sort((one, other) => one.cells.start - other.cells.start)
      .map((row) => {
        const { cells } = row;
        const centre = (x(cells.start) + x(cells.end)) / 2;
        const colour = subtypeColour(likeliest(cells) ?? "");
        const name = isConfident(cells) ? callOf(cells) : "";
        const hasRoom = name && centre - textWidth(name, 11) / 2 > labelledTo;
        if (hasRoom) labelledTo = centre + textWidth(name, 11) / 2 + 3;
        return svg(
          "g",
          { "data-action": "", onclick: () => onPick(row) },
          tip(`${callOf(cells) ?? "Array"}, ${span(cells.start, cells.end)}`),
          rule(centre, y, centre, y - 12, { stroke: colour, "stroke-width": 1.5 }),
          rule(x(cells.start), y, x(cells.end), y, { stroke: colour, "stroke-width": 6 }),
          svg("circle", {
            cx: centre,
            cy: y - 15,
            r: 4.5,
            fill: name ? colour : "#fff",
            stroke: colour,
            "stroke-width": 1.5,
          }),
          hasRoom && label(centre, y - 25, name, { "font-size": 11 }),
        );
      });
    const extent = length ? `${thousands(length)} nt` : `first ${thousands(end)} nt`;
    return [
      rule(x(0), y, x(end), y, { "stroke-width": 6 }),
      pins,
      label(x(0), y + 18, shortened(contig, 32), { "text-anchor": "start", fill: COLOUR.muted }),
      label(x(end), y + 18, extent, { "text-anchor": "end", fill: COLOUR.muted }),
    ];
  });
  const size = { width: CHART_WIDTH, height: top + contigs.length * lineHeight };
  return drawing({ ...size, title: "Where the arrays lie on their contigs", shrink: 0.7 }, lines);
}
