// The first view: charts, the table of all arrays, and the novel repeats.
import { CALL_COLUMNS } from "./calls.js";
import { calledSubtype, contigMap, sampleGrid, subtypeChart, UNASSIGNED } from "./charts.js";
import { groupBy } from "./data.js";
import { reverseComplement } from "./dna.js";
import { address, caption, card, el, put } from "./dom.js";
import { figureBox, saveFigureButton } from "./figure.js";
import { listingCard, rowLink } from "./listing.js";
import { compareNames, DataTable, Pager } from "./table.js";

const SAMPLES_ON_A_PAGE = 11;
const CONTIGS_ON_A_PAGE = 4;

export function overviewView(result) {
  if (!result.rows.length) return {};
  const listing = listingCard(result);
  const isTyped = result.has("subtype");
  const novel = result.rows.filter(({ cells }) => cells.novel === "yes");
  const charts = [
    isTyped && chartCard(result, listing),
    isTyped && result.samples.length > 1 && gridCard(result, listing),
    result.samples.length === 1 && mapCard(result),
  ];
  return {
    content: [
      !isTyped &&
        el("p", { class: "notice" }, "These arrays have no subtypes: they haven't been through classify."),
      el("div", { class: "columns" }, charts),
      listing.element,
      novel.length > 0 && novelCard(result, novel),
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
  const draw = (page) => sampleGrid(page, subtypes, pick);
  return pagedFigureCard("Subtypes by sample", rows, "sample", SAMPLES_ON_A_PAGE, draw);
}

function mapCard({ rows, contigLengths }) {
  const open = (row) => (location.hash = address("array", { id: row.id }));
  const draw = (page) => contigMap(page, contigLengths, open);
  return pagedFigureCard("Arrays by contig", rows, "contig", CONTIGS_ON_A_PAGE, draw);
}

/** A figure with a line for each value of `column`. `draw` gets a page of [value, rows] pairs. */
function pagedFigureCard(title, rows, column, pageSize, draw) {
  const groups = [...groupBy(rows, ({ cells }) => cells[column])];
  const box = figureBox();
  const pager = new Pager(pageSize, (page) => put(box, draw(page)));
  pager.show(groups.sort(([, one], [, other]) => other.length - one.length));
  pager.status.after(el("span", {}, `${column}s with arrays, those with most first`));
  const tools = saveFigureButton(box, title.toLowerCase());
  return card({ title, tools }, box, groups.length > pageSize && pager.element);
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
    CALL_COLUMNS.subtype,
    CALL_COLUMNS.probability,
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
