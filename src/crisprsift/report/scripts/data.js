// The blocks of data embedded in the page.
import { button, save } from "./dom.js";

const unpacked = new Map();

export function block(name) {
  if (!unpacked.has(name)) unpacked.set(name, unpack(document.getElementById(`data-${name}`).textContent));
  return unpacked.get(name);
}

function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// Keys of a row's lists. As symbols they stay out of whatever shows or searches its cells.
export const KEY_KMERS = Symbol();
export const GENES = Symbol();

/** Rows from [name, cells] columns. A cell that is empty is absent from its row. */
export function rowsOf(columns, records) {
  return (columns[0]?.[1] ?? []).map((_, at) => {
    const row = { [KEY_KMERS]: records?.keyKmers[at] ?? [], [GENES]: records?.genes[at] ?? [] };
    for (const [name, cells] of columns) if (cells[at]) row[name] = cells[at];
    return row;
  });
}

export async function loadResult() {
  const {
    isRepeatList,
    rows: columns,
    records,
    detailed,
    withSequence,
    samples,
    systems,
    assemblies,
    contigLengths,
  } = await block("overview");
  const [hasDetail, hasSequence] = [new Set(detailed), new Set(withSequence)];
  const rows = rowsOf(columns, records).map((cells, index) => ({
    cells,
    index,
    id: isRepeatList ? String(index + 1) : `${cells.sample}:${cells.contig}:${cells.start}-${cells.end}`,
    repeat: (isRepeatList ? cells.repeat : cells.consensus) ?? "",
    hasDetail: hasDetail.has(index),
    hasSequence: hasSequence.has(index),
  }));
  const names = new Set(columns.map(([name]) => name));
  return {
    isRepeatList,
    noun: isRepeatList ? "repeat" : "array",
    rows,
    samples: rowsOf(samples),
    systems: rowsOf(systems.columns, systems.records),
    assemblies,
    contigLengths: new Map(contigLengths),
    has: (column) => names.has(column),
  };
}

export async function loadDetails() {
  return new Map(await block("details"));
}

/** The best answer. A bare repeat, or a table from before there was one, has only the repeat's. */
export function callOf(cells) {
  return (cells.call_basis || cells.call === "unassigned" ? cells.call : cells.subtype)?.replaceAll(",", ", ");
}

export function isSubtype(name) {
  return Boolean(name?.includes("-"));
}

export function isConfident(cells) {
  return isSubtype(callOf(cells));
}

export function likeliest(cells) {
  return isConfident(cells) ? callOf(cells) : (cells.best_subtype ?? callOf(cells));
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Saves the pieces of an export (csv, spacers or arrays) that belong to the rows that `rowsNow` gives. */
export function exportButton(label, name, fileName, rowsNow, attributes) {
  const onclick = async () => {
    const [header, pieces] = await block(name);
    save(fileName, name === "csv" ? "text/csv" : "text/plain", [
      header,
      rowsNow()
        .map((row) => pieces[row.index])
        .join(""),
    ]);
  };
  return button(label, onclick, attributes);
}
