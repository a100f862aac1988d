// How a subtype call is shown, wherever it stands.
import { KEY_KMERS, callOf, isConfident, isSubtype, likeliest } from "./data.js";
import { counted, el, marked, markKeys, shortened, span } from "./dom.js";
import { subtypeColour } from "./figure.js";

export function basisInWords({ call_basis }) {
  return call_basis?.replaceAll("_", " ").replaceAll(",", ", ");
}

export function systemLabel({ subtype }) {
  const classes = isSubtype(subtype) ? "subtype" : "subtype unassigned";
  return el("span", { class: classes, style: `--colour: ${subtypeColour(subtype)}` }, subtype);
}

export function subtypeLabel(cells) {
  const attributes = {
    class: isConfident(cells) ? "subtype" : "subtype unassigned",
    style: `--colour: ${subtypeColour(likeliest(cells))}`,
  };
  return [
    el("span", attributes, callOf(cells)),
    cells.novel === "yes" && [" ", el("span", { class: "badge" }, "novel")],
    !isConfident(cells) &&
      cells.best_subtype &&
      el("small", { class: "likeliest" }, ` likeliest ${cells.best_subtype}`),
  ];
}

export function keyKmers(cells) {
  return cells[KEY_KMERS].map(([kmer, position, strand]) => ({
    kmer,
    start: position - 1,
    mark: strand === "+" ? "forward" : "reverse",
  }));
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

export function sampleLabel({ sample }) {
  return el("span", { title: sample }, shortened(sample, 18));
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
    value: ({ cells }) => callOf(cells) && `${isConfident(cells) ? 0 : 1} ${likeliest(cells)}`,
    show: ({ cells }) => subtypeLabel(cells),
  },
  probability: {
    title: "Probability",
    help: "Calibrated probability of the repeat's likeliest subtype",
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
    classes: "strain",
    value: ({ cells }) => cells.closest_strain,
    show: ({ cells: { closest_strain, strain_accession, strain_edit_distance } }) => [
      el("span", { title: closest_strain }, closest_strain),
      " ",
      el(
        "small",
        {},
        [strain_edit_distance && counted(strain_edit_distance, "edit"), strain_accession]
          .filter(Boolean)
          .join(" · "),
      ),
    ],
  },
};
