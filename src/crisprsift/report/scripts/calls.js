// How a subtype call is shown, wherever it stands.
import { isConfident, likeliest } from "./data.js";
import { counted, el, marked, markKeys, shortened, span } from "./dom.js";
import { subtypeColour } from "./figure.js";

export function subtypeLabel(cells) {
  const subtype = likeliest(cells);
  if (!subtype) return null;
  const style = `--colour: ${subtypeColour(subtype)}`;
  if (isConfident(cells)) return el("span", { class: "subtype", style }, subtype);
  return el(
    "span",
    { class: "subtype unassigned", style },
    "unassigned",
    cells.best_subtype && ` (${subtype}?)`,
  );
}

export function novelBadge(cells) {
  return cells.novel === "yes" && el("span", { class: "badge" }, "novel");
}

export function keyKmers(cells) {
  return [...(cells.key_kmers ?? "").matchAll(/([A-Z]+):(\d+):([+-])/g)].map(
    ([, kmer, position, strand]) => ({
      kmer,
      start: position - 1,
      mark: strand === "+" ? "forward" : "reverse",
    }),
  );
}

export function repeatWithKmers(repeat, cells) {
  const kmers = keyKmers(cells).filter(({ kmer, start }) => repeat.startsWith(kmer, start));
  const covers = (at, mark) =>
    kmers.some((each) => each.mark === mark && at >= each.start && at < each.start + each.kmer.length);
  return el(
    "code",
    {},
    marked(repeat, (at) => ["forward", "reverse"].filter((mark) => covers(at, mark)).join(" ")),
  );
}

export function kmerKey() {
  return markKeys([
    ["forward", "high-gain k-mer"],
    ["reverse", "its reverse complement"],
  ]);
}

export function locusLabel({ contig, start, end }) {
  return [el("span", { title: contig }, shortened(contig, 22)), " ", el("small", {}, span(start, end))];
}

export function strandSign(strand) {
  return { "+": "+", "-": "−" }[strand] ?? "?";
}

/** The table columns of a call, for rows with `cells` and `repeat`. */
export const CALL_COLUMNS = {
  subtype: {
    title: "Subtype",
    classes: "tight",
    value: ({ cells }) => cells.subtype && `${isConfident(cells) ? 0 : 1} ${likeliest(cells)}`,
    show: ({ cells }) => [subtypeLabel(cells), novelBadge(cells)],
  },
  probability: {
    title: "Probability",
    help: "Calibrated probability of the likeliest subtype",
    isNumber: true,
    value: ({ cells }) => cells.probability,
  },
  repeat: {
    title: "Repeat",
    help: "On the forward strand",
    value: (row) => row.repeat,
    show: (row) => repeatWithKmers(row.repeat, row.cells),
  },
  edits: {
    title: "Edit distance",
    help: "Edits to the closest repeat of known subtype, on either strand",
    isNumber: true,
    value: ({ cells }) => cells.edit_distance,
  },
  strain: {
    title: "Closest strain",
    classes: "name",
    value: ({ cells }) => cells.closest_strain,
    show: ({ cells }) => [
      cells.closest_strain,
      cells.strain_edit_distance &&
        el(
          "span",
          { class: "muted" },
          ` (${counted(cells.strain_edit_distance, "edit").replace(" ", "\u00a0")})`,
        ),
    ],
  },
};
