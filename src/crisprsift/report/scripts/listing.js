// The table of all arrays, with its filters and downloads.
import { basisInWords, CALL_COLUMNS, kmerKey, locusLabel, sampleLabel, strandSign, subtypeLabel } from "./calls.js";
import { exportButton, isConfident, likeliest } from "./data.js";
import { reverseComplement } from "./dna.js";
import { button, caption, card, counted, el, link, menu, put, thousands } from "./dom.js";
import { compareNames, DataTable, matcher, searchBox } from "./table.js";

const SEARCHED_COLUMNS = [
  "name",
  "call",
  "call_basis",
  "subtype",
  "best_subtype",
  "variant",
  "closest_strain",
  "strain_accession",
  "flags",
];

// With cas genes the probability is still the repeat's, so it stands with the repeat's subtype.
const SETTLED_COLUMNS = [
  {
    ...CALL_COLUMNS.subtype,
    title: "Call",
    help: "The best answer from all evidence, and what it rests on",
    show: ({ cells }) => [subtypeLabel(cells), el("small", { class: "basis" }, basisInWords(cells))],
  },
  {
    ...CALL_COLUMNS.probability,
    title: "By repeat",
    show: ({ cells }) => [el("span", { class: "muted" }, cells.best_subtype), "\u00a0", cells.probability],
  },
];

export function rowLink(row, ...children) {
  return link("array", { id: row.id }, children);
}

function listingColumns({ isRepeatList, samples, has }) {
  const place = isRepeatList
    ? [
        { title: "No.", isNumber: true, value: (row) => row.id, show: (row) => rowLink(row, row.id) },
        { title: "Name", classes: "name", value: ({ cells }) => cells.name },
      ]
    : [
        samples.length > 1 && {
          title: "Sample",
          classes: "tight",
          value: ({ cells }) => cells.sample,
          show: ({ cells }) => sampleLabel(cells),
        },
        {
          title: "Locus",
          classes: "tight",
          value: ({ cells }) => `${cells.contig} ${cells.start}`,
          show: (row) => rowLink(row, locusLabel(row.cells)),
        },
      ];
  return [
    ...place,
    ...(has("cas_window_cut") && has("call_basis") ? SETTLED_COLUMNS : [CALL_COLUMNS.subtype, CALL_COLUMNS.probability]),
    CALL_COLUMNS.repeat,
    {
      title: "Copies",
      help: "Copies of the repeat",
      isNumber: true,
      value: ({ cells }) => cells.n_repeats,
    },
    { title: "Strand", value: ({ cells }) => cells.strand, show: ({ cells }) => strandSign(cells.strand) },
    {
      title: "cas genes",
      help: "Subtype of the cas genes nearby",
      classes: "tight",
      value: ({ cells }) => cells.cas_subtype,
    },
    {
      title: "Validity",
      help: "The score that it is a CRISPR array",
      isNumber: true,
      value: ({ cells }) => cells.validity,
    },
    CALL_COLUMNS.edits,
    CALL_COLUMNS.strain,
  ];
}

function searchText(row) {
  row.text ??= [
    row.id,
    ...SEARCHED_COLUMNS.map((column) => row.cells[column]?.replaceAll(",", " ")),
    row.repeat,
    reverseComplement(row.repeat),
  ]
    .join(" ")
    .toLowerCase();
  return row.text;
}

/** Gives the card, and `narrowTo({ sample, subtype, call })`, which sets its filters. */
export function listingCard(result) {
  const { rows, isRepeatList } = result;
  const table = new DataTable(listingColumns(result), rows).expandInPrint();
  const subtypes = [...new Set(rows.map(({ cells }) => likeliest(cells)))].filter(Boolean).sort(compareNames);
  const search = searchBox(
    isRepeatList ? "Name, strain or sequence" : "Sample, contig, strain or sequence",
    filter,
  );
  const subtype = menu("Subtype", [["", "All subtypes"], ...subtypes.map((each) => [each, each])], filter);
  const call = menu(
    "Confidence",
    [
      ["", "Confident or not"],
      ["confident", "Confident"],
      ["unassigned", "Unassigned"],
    ],
    filter,
  );
  const least = el("input", { type: "number", min: 0, max: 1, step: 0.05, oninput: filter });
  const [novel, detailed] = [0, 1].map(() => el("input", { type: "checkbox", onchange: filter }));
  const sampleChip = el("span");
  let sample = "";

  const withSequence = () => table.rows.filter((row) => row.hasSequence);
  const hasSpacers = rows.some((row) => row.hasSequence);
  const fasta = hasSpacers
    ? [
        ["Spacers", "spacers"],
        ["Arrays", "arrays"],
      ].map(([title, name]) => exportButton(`${title} FASTA`, name, `${name}.fna`, withSequence))
    : [];
  const fastaNote = el("span", { class: "muted small on-screen" });

  function filter() {
    const matches = matcher(search.value);
    table.show(
      rows.filter(
        (row) =>
          (!sample || row.cells.sample === sample) &&
          (!subtype.value || likeliest(row.cells) === subtype.value) &&
          (!call.value || isConfident(row.cells) === (call.value === "confident")) &&
          (!least.value || Number(row.cells.probability) >= least.valueAsNumber) &&
          (!novel.checked || row.cells.novel === "yes") &&
          (!detailed.checked || row.hasDetail) &&
          matches(() => searchText(row)),
      ),
    );
    put(
      sampleChip,
      sample &&
        button(`${sample} ✕`, () => narrowTo({}), { "aria-label": `Show all samples, not only ${sample}` }),
    );
    const n = withSequence().length;
    put(
      fastaNote,
      hasSpacers &&
        n < table.rows.length &&
        `FASTA covers ${thousands(n)} of these ${counted(table.rows.length, "array")}`,
    );
    for (const each of fasta) each.disabled = n === 0;
  }

  function narrowTo(wanted) {
    [sample, subtype.value, call.value] = [wanted.sample ?? "", wanted.subtype ?? "", wanted.call ?? ""];
    search.value = least.value = "";
    novel.checked = detailed.checked = false;
    filter();
    element.scrollIntoView();
  }

  const csv = exportButton("Table CSV", "csv", "crisprsift.csv", () => table.rows, {
    title: "The rows that match, in CRISPRclassify's columns",
  });
  const filters = el(
    "div",
    { class: "toolbar filters" },
    search,
    result.has("subtype") && [subtype, call],
    result.has("probability") && el("label", {}, "Probability ≥ ", least),
    result.has("novel") && el("label", {}, novel, " Novel"),
    !isRepeatList && rows.some((row) => !row.hasDetail) && el("label", {}, detailed, " With figures"),
    sampleChip,
  );
  const title = isRepeatList ? "Repeats" : "Arrays";
  const element = card(
    { title, tools: [fastaNote, csv, fasta] },
    filters,
    result.has("key_kmers") && caption(kmerKey()),
    table.element,
  );
  filter();
  return { element, narrowTo };
}
