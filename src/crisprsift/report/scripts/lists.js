// The views that are one table each: rejected candidates and samples.
import { locusLabel, sampleLabel } from "./calls.js";
import { block, rowsOf } from "./data.js";
import { card, el, link, thousands } from "./dom.js";
import { DataTable, matcher, searchBox } from "./table.js";

function searchableList(title, columns, rows) {
  if (!rows.length) return {};
  const table = new DataTable(columns, rows).expandInPrint();
  const search = searchBox("Search", () => {
    const matches = matcher(search.value);
    table.show(rows.filter((row) => matches(() => Object.values(row).join(" ").toLowerCase())));
  });
  return { content: card({ title }, el("div", { class: "toolbar filters" }, search), table.element) };
}

function countColumn(title, column) {
  return { title, isNumber: true, value: (row) => row[column], show: (row) => thousands(row[column]) };
}

export async function rejectedView({ assemblies }) {
  const locus = (row) => {
    const { sample, contig, start } = row;
    return assemblies.includes(sample)
      ? link("sequence", { sample, contig, at: start }, locusLabel(row))
      : locusLabel(row);
  };
  const columns = [
    { title: "Sample", classes: "tight", value: (row) => row.sample, show: sampleLabel },
    { title: "Locus", classes: "tight", value: (row) => `${row.contig} ${row.start}`, show: locus },
    countColumn("Copies", "n_repeats"),
    { title: "Repeat", value: (row) => row.consensus, show: (row) => el("code", {}, row.consensus) },
    { title: "Validity", isNumber: true, value: (row) => row.validity },
    {
      title: "Reason",
      classes: "tight",
      value: (row) => row.reason,
      show: (row) => [row.reason.replaceAll("_", " "), el("small", {}, row.step)],
    },
    { title: "Explanation", classes: "prose", value: (row) => row.explanation },
  ];
  return searchableList("Candidates and why they were dropped", columns, rowsOf(await block("rejected")));
}

export function samplesView({ samples }) {
  const hasFailed = (row) => row.status === "error";
  const unlessFailed = (column) => ({
    ...column,
    value: (row) => (hasFailed(row) ? null : column.value(row)),
  });
  const columns = [
    {
      title: "Sample",
      classes: "name",
      value: (row) => row.sample,
      show: ({ sample, n_arrays }) => (n_arrays > 0 ? link("overview", { sample }, sample) : sample),
    },
    { title: "File", classes: "name", value: (row) => row.file },
    {
      title: "Status",
      value: (row) => row.status,
      show: (row) => (hasFailed(row) ? el("span", { class: "failed" }, "failed") : row.status),
    },
    countColumn("Contigs", "n_contigs"),
    countColumn("Length (nt)", "length"),
    unlessFailed(countColumn("Arrays", "n_arrays")),
    unlessFailed(countColumn("Spacers", "n_spacers")),
    { title: "Subtypes", classes: "prose", value: (row) => row.subtypes?.replaceAll(",", ", ") },
    {
      ...countColumn("Systems", "n_systems"),
      show: ({ sample, n_systems }) => (n_systems > 0 ? link("systems", { sample }, n_systems) : n_systems),
    },
    countColumn("Orphan arrays", "n_orphan_arrays"),
    { title: "Message", classes: "prose", value: (row) => row.message },
  ];
  return searchableList(
    "Inputs",
    columns,
    [...samples].sort((one, other) => hasFailed(other) - hasFailed(one)),
  );
}
