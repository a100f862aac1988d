// One array's page, or one repeat's.
import { alignmentTable } from "./alignment.js";
import { architecture } from "./architecture.js";
import { CALL_COLUMNS, strandSign, subtypeLabel } from "./calls.js";
import { callOf, exportButton, loadDetails, rowsOf } from "./data.js";
import { gcPercent, reverseComplement } from "./dna.js";
import {
  address,
  button,
  caption,
  card,
  counted,
  el,
  facts,
  link,
  markKeys,
  put,
  span,
  thousands,
} from "./dom.js";
import { elementsOf } from "./elements.js";
import { callCard, casCard, strandCard, subtypeCard, validityCard } from "./evidence.js";
import { figureBox, saveFigureButton } from "./figure.js";
import { sequenceLogo } from "./logo.js";
import { structureFigure } from "./structure.js";
import { DataTable } from "./table.js";

export async function arrayView(result) {
  const details = await loadDetails();
  const content = el("div");
  const update = (parameters) => {
    const row = result.rows.find(({ id }) => id === parameters.get("id"));
    const missing = [
      el("h1", { tabindex: -1 }, `No such ${result.noun}`),
      el("p", {}, "This report doesn't hold the one that the link names."),
    ];
    put(content, row ? arrayPage(result, row, details.get(row.id)) : missing);
  };
  return { content, update };
}

function arrayPage(result, row, detail) {
  const { cells } = row;
  const everything = el(
    "details",
    { class: "card" },
    el("summary", {}, "All columns"),
    facts(Object.entries(cells)),
  );
  if (result.isRepeatList)
    return [pageHeading(result, row, cells.name ?? `Repeat ${row.id}`, []), subtypeCard(row), everything];

  const elements = detail ? elementsOf(detail) : [];
  const isCircular = result.systems.some(
    ({ sample, contig, circular }) => circular === "yes" && sample === cells.sample && contig === cells.contig,
  );
  const figure = architecture(cells, elements, isCircular, (element) => panels.reveal(element));
  const panels = detail && sequencePanels(row, detail, elements, (element) => figure?.select(element));
  const box = figure && figureBox(figure.picture);
  const canBrowse = row.hasSequence || result.assemblies.includes(cells.sample);
  const tools = [
    canBrowse &&
      el(
        "a",
        {
          class: "button",
          href: address("sequence", { sample: cells.sample, contig: cells.contig, at: cells.start }),
        },
        "View sequence",
      ),
    row.hasSequence && exportButton("Spacers FASTA", "spacers", `${row.id}.spacers.fna`, () => [row]),
    row.hasSequence && exportButton("Array FASTA", "arrays", `${row.id}.fna`, () => [row]),
  ];
  return [
    pageHeading(
      result,
      row,
      `${cells.contig}: ${span(cells.start, cells.end)}`,
      summaryOf(row, elements),
      tools,
    ),
    !detail &&
      el(
        "p",
        { class: "notice" },
        "This array is beyond the report's limit of detail. For its figures and sequences, make the report with ",
        el("code", {}, "--report-focus"),
        " and its id, ",
        el("code", {}, row.id),
        ".",
      ),
    detail &&
      !elements.length &&
      el(
        "p",
        { class: "notice" },
        "This array was imported without its repeats and spacers. import_arrays recovers them with --fasta.",
      ),
    box && card({ title: "Architecture", tools: saveFigureButton(box, `${row.id}.architecture`) }, box),
    callCard(cells, result.systems),
    el("div", { class: "columns" }, validityCard(cells), subtypeCard(row), strandCard(cells), casCard(cells)),
    panels?.element,
    detail && distinctRepeatsCard(detail),
    everything,
  ];
}

function summaryOf({ cells, repeat }, elements) {
  const lengths = elements
    .filter(({ isRepeat }) => !isRepeat)
    .map(({ sequence }) => sequence.length)
    .sort((one, other) => one - other);
  return [
    link("overview", { sample: cells.sample }, cells.sample),
    `${thousands(cells.end - cells.start + 1)} nt`,
    `${cells.n_repeats ? counted(cells.n_repeats, "repeat") : "repeat"} of ${repeat.length} nt, ${gcPercent(repeat)}% GC`,
    lengths.length > 0 &&
      `${counted(lengths.length, "spacer")} of ${[...new Set([lengths[0], lengths.at(-1)])].join("–")} nt`,
    cells.strand && (cells.strand === "." ? "strand unknown" : `${strandSign(cells.strand)} strand`),
  ];
}

function pageHeading({ rows }, { cells, index }, title, summary, tools) {
  const neighbour = (text, row) =>
    row && el("a", { class: "button", href: address("array", { id: row.id }) }, text);
  const parts = [callOf(cells) && subtypeLabel(cells), ...summary].filter(Boolean);
  return el(
    "div",
    { class: "toolbar heading array-head" },
    el(
      "div",
      {},
      el("h1", { tabindex: -1 }, title),
      el(
        "p",
        {},
        parts.map((part, at) => [at > 0 && el("span", { class: "muted" }, " \u00a0·\u00a0 "), part]),
      ),
    ),
    el(
      "div",
      { class: "toolbar" },
      tools,
      neighbour("‹ Previous", rows[index - 1]),
      neighbour("Next ›", rows[index + 1]),
    ),
  );
}

/** The logo, the alignment, and the structure of whichever repeat or spacer is picked. */
function sequencePanels({ id, cells }, { aligned, folds }, elements, onSelect) {
  const consensus = {
    name: "Consensus repeat",
    isRepeat: true,
    row: aligned.consensus,
    sequence: aligned.consensus.replaceAll("-", ""),
  };
  const structure = structurePanel(id, folds);
  const alignment = alignmentTable(consensus, elements, cells.strand, pick);
  function pick(element) {
    alignment.select(element);
    structure.show(element);
    onSelect(element);
  }
  pick(consensus);

  const logo = elements.length > 0 && figureBox(sequenceLogo(aligned));
  const direction = {
    "+": "in the direction of transcription",
    "-": "in the direction of transcription, which is the reverse strand",
  }[cells.strand];
  const note = caption(
    markKeys([["differs", "differs from the consensus"]]),
    `Read 5′ to 3′ ${direction ?? "on the forward strand"}.`,
    el("span", { class: "on-screen" }, " Click a repeat or spacer to fold it."),
  );
  const element = el(
    "div",
    { class: "columns" },
    el(
      "div",
      { class: "wide" },
      logo && card({ title: "Repeat logo", tools: saveFigureButton(logo, `${id}.logo`) }, logo),
      card({ title: "Repeats and spacers" }, alignment.element, note),
    ),
    el("div", { class: "narrow" }, structure.element),
  );
  const reveal = (picked) => {
    pick(picked);
    alignment.reveal(picked);
    structure.element.scrollIntoView({ block: "nearest" });
  };
  return { element, reveal };
}

function structurePanel(id, folds) {
  const [box, text] = [figureBox(), el("div", { "aria-live": "polite" })];
  const saveButton = saveFigureButton(box, `${id}.structure`);
  let shown, isFlipped;
  const flip = button("Other strand", () => show(shown, !isFlipped));

  function show(element, flipped = false) {
    [shown, isFlipped] = [element, flipped];
    const sequence = flipped ? reverseComplement(element.sequence) : element.sequence;
    const fold = folds[sequence];
    flip.hidden = !element.isRepeat;
    flip.setAttribute("aria-pressed", flipped);
    saveButton.disabled = !fold;
    put(box, fold && structureFigure(element.name + (flipped ? ", other strand" : ""), sequence, fold));
    put(
      text,
      fold
        ? el("pre", { class: "scrolls brackets" }, `${sequence.replaceAll("T", "U")}\n${fold[0]}`)
        : `${element.name} ${element.mark === "gap" ? "is a gap in the assembly" : "is too long to be folded"}.`,
    );
  }
  return {
    element: card({ title: "Structure", tools: [flip, saveButton], classes: "sticky" }, box, text),
    show,
  };
}

function distinctRepeatsCard({ calls }) {
  const rows = rowsOf(calls.columns, calls.records).map((cells) => ({ cells, repeat: cells.repeat }));
  const { repeat, subtype, probability, edits, strain } = CALL_COLUMNS;
  const copies = { title: "Copies", isNumber: true, value: ({ cells }) => cells.repeat_count };
  const table = new DataTable([repeat, copies, subtype, probability, edits, strain], rows);
  return (
    rows.length > 1 &&
    card(
      { title: "Each distinct repeat" },
      table.element,
      caption("Classified one by one, and shown on the forward strand."),
    )
  );
}
