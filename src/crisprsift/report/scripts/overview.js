// The first view: charts, the table of all arrays, and the novel repeats.
import { CALL_COLUMNS, kmerKey, locusLabel, strandSign } from "./calls.js";
import { calledSubtype, sampleGrid, subtypeChart, UNASSIGNED } from "./charts.js";
import { exportButton, groupBy, isConfident, likeliest } from "./data.js";
import { reverseComplement } from "./dna.js";
import { button, caption, card, counted, el, link, menu, put, thousands } from "./dom.js";
import { figureBox, saveFigureButton } from "./figure.js";
import { compareNames, DataTable, matcher, Pager, searchBox } from "./table.js";

const SAMPLES_ON_A_PAGE = 11;

export function overviewView(result) {
  if (!result.rows.length) return {};
  const listing = listingCard(result);
  const charts = result.has("subtype") && [
    chartCard(result, listing),
    result.samples.length > 1 && gridCard(result, listing),
  ];
  const novel = result.rows.filter(({ cells }) => cells.novel === "yes");
  const novelties = novel.length > 0 && novelCard(result, novel);
  const isNovelBesideChart = result.samples.length <= 1;
  return {
    content: [
      charts
        ? el("div", { class: "columns" }, charts, isNovelBesideChart && novelties)
        : el(
            "p",
            { class: "notice" },
            "These arrays have no subtypes: the table hasn't been through classify.",
          ),
      listing.element,
      !(charts && isNovelBesideChart) && novelties,
    ],
    update: (parameters) =>
      parameters.has("sample") && listing.narrowTo({ sample: parameters.get("sample") }),
  };
}

function chartCard({ rows, noun }, listing) {
  const box = figureBox(subtypeChart(rows, noun, (subtype) => listing.narrowTo({ subtype })));
  const title = noun === "array" ? "Loci by subtype" : "Repeats by subtype";
  return card({ title, tools: saveFigureButton(box, "subtypes") }, box);
}

function gridCard({ rows }, listing) {
  const called = new Set(rows.map(calledSubtype));
  const subtypes = [...called].sort(
    (one, other) => (one === UNASSIGNED) - (other === UNASSIGNED) || compareNames(one, other),
  );
  const pick = (sample, subtype) =>
    listing.narrowTo(
      subtype === UNASSIGNED
        ? { sample, call: "unassigned" }
        : { sample, subtype, call: subtype && "confident" },
    );
  const box = figureBox();
  const pager = new Pager(SAMPLES_ON_A_PAGE, (page) => put(box, sampleGrid(page, subtypes, pick)));
  pager.show(
    [...groupBy(rows, ({ cells }) => cells.sample)].sort(([, one], [, other]) => other.length - one.length),
  );
  pager.status.after(el("span", { class: "note" }, "samples with arrays, those with most first"));
  return card(
    { title: "Subtypes by sample", tools: saveFigureButton(box, "subtypes_by_sample") },
    box,
    pager.element,
  );
}

function rowLink(row, ...children) {
  return link("array", { id: row.id }, children);
}

function listingColumns({ isRepeatList, samples }) {
  const place = isRepeatList
    ? [
        { title: "No.", isNumber: true, value: (row) => row.id, show: (row) => rowLink(row, row.id) },
        { title: "Name", classes: "name", value: ({ cells }) => cells.name },
      ]
    : [
        samples.length > 1 && { title: "Sample", classes: "name", value: ({ cells }) => cells.sample },
        {
          title: "Locus",
          classes: "tight",
          value: ({ cells }) => `${cells.contig} ${cells.start}`,
          show: (row) => rowLink(row, locusLabel(row.cells)),
        },
        {
          title: "Copies",
          help: "Copies of the repeat",
          isNumber: true,
          value: ({ cells }) => cells.n_repeats,
        },
      ];
  return [
    ...place,
    { title: "Strand", value: ({ cells }) => cells.strand, show: ({ cells }) => strandSign(cells.strand) },
    CALL_COLUMNS.repeat,
    CALL_COLUMNS.subtype,
    CALL_COLUMNS.probability,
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
  const { name, subtype, variant, closest_strain, strain_accession, flags } = row.cells;
  row.text ??= [
    row.id,
    name,
    subtype,
    variant,
    closest_strain,
    strain_accession,
    flags,
    row.repeat,
    reverseComplement(row.repeat),
  ]
    .join(" ")
    .toLowerCase();
  return row.text;
}

function listingCard(result) {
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

function novelCard({ isRepeatList, samples }, rows) {
  const groups = groupBy(rows, ({ repeat }) => [repeat, reverseComplement(repeat)].sort()[0]);
  const distinct = [...groups.values()].map((group) => ({
    ...(group.find((row) => row.hasDetail) ?? group[0]),
    group,
  }));
  distinct.sort(
    (one, other) =>
      other.group.length - one.group.length || other.cells.edit_distance - one.cells.edit_distance,
  );
  const columns = [
    { ...CALL_COLUMNS.repeat, show: (row) => rowLink(row, el("code", {}, row.repeat)) },
    { ...CALL_COLUMNS.subtype, show: (row) => CALL_COLUMNS.subtype.show(row)[0] },
    samples.length > 1 && CALL_COLUMNS.probability,
    CALL_COLUMNS.edits,
    !isRepeatList && { title: "Arrays", isNumber: true, value: (row) => row.group.length },
    samples.length > 1 && {
      title: "Samples",
      isNumber: true,
      value: (row) => new Set(row.group.map(({ cells }) => cells.sample)).size,
    },
  ];
  const table = new DataTable(columns, distinct, { pageSize: 6 });
  return card(
    { title: "Novel repeats" },
    table.element,
    caption("Far from every repeat of known subtype. A repeat and its reverse complement count as one."),
  );
}
