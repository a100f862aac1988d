// Each sample's CRISPR-Cas systems, with their genes and arrays.
import { systemFigure } from "./architecture.js";
import { basisInWords, locusLabel, strandSign, systemLabel } from "./calls.js";
import { groupBy } from "./data.js";
import { card, counted, el, facts, link, menu, put, shortened, span } from "./dom.js";
import { figureBox, saveFigureButton } from "./figure.js";
import { Pager } from "./table.js";

const SYSTEMS_ON_A_PAGE = 10;
const REMNANT_WORDS = new Map([
  ["one_spacer", "An array of one spacer"],
  ["degraded", "A degraded array"],
]);

export function systemsView({ systems, rows }) {
  if (!systems.length) return {};
  const bySample = groupBy(systems, ({ sample }) => sample);
  const arraysOf = new Map(systems.map(({ system_id }) => [system_id, []]));
  for (const row of rows) for (const id of row.cells.system_id?.split(",") ?? []) arraysOf.get(id)?.push(row);

  const [cards, orphans] = [el("div"), el("div")];
  const pager = new Pager(SYSTEMS_ON_A_PAGE, (page) => {
    put(
      cards,
      page.map((system) => systemCard(system, arraysOf.get(system.system_id))),
    );
    pager.controls.hidden = false;
  });
  const choices = [...bySample].map(([name, own]) => [name, `${shortened(name, 60)} (${own.length})`]);
  const samples = menu("Sample", choices, () => show(samples.value));

  function show(sample, id) {
    const own = bySample.get(sample);
    const at = Math.max(own.findIndex(({ system_id }) => system_id === id), 0);
    samples.value = sample;
    pager.items = own;
    pager.turnTo(at - (at % SYSTEMS_ON_A_PAGE));
    pager.element.hidden = own.length <= SYSTEMS_ON_A_PAGE;
    const unlinked = rows.filter(({ cells }) => cells.sample === sample && cells.call && !cells.system_id);
    put(orphans, unlinked.length > 0 && orphanCard(sample, unlinked));
    if (id) cards.children[at % SYSTEMS_ON_A_PAGE].scrollIntoView({ block: "nearest" });
  }
  return {
    content: [bySample.size > 1 && el("div", { class: "toolbar filters" }, samples), cards, pager.element, orphans],
    update: (parameters) =>
      show(bySample.has(parameters.get("sample")) ? parameters.get("sample") : samples.value, parameters.get("id")),
  };
}

function share(value) {
  return value && (Number(value) === 1 ? "complete" : Number(value) ? `${Math.round(100 * value)}%` : "absent");
}

function geneNames(names) {
  return names && el("i", {}, names.replaceAll(",", ", "));
}

function arrayLinks(rows, note) {
  return rows.map(({ id, cells }) =>
    el("div", {}, link("array", { id }, locusLabel(cells)), " ", el("small", { class: "muted" }, note(cells))),
  );
}

function systemCard(system, arrays) {
  const box = figureBox(systemFigure(system, arrays));
  const remnant = system.remnant && [
    `${REMNANT_WORDS.get(system.remnant) ?? system.remnant} at ${span(system.remnant_start, system.remnant_end)}, `,
    el("code", {}, system.remnant_repeat),
  ];
  const note = (cells) =>
    [cells.n_repeats && counted(cells.n_repeats, "repeat"), basisInWords(cells)].filter(Boolean).join(" · ");
  return card(
    {
      title: `${system.subtype} on ${shortened(system.contig, 60)}: ${span(system.start, system.end)}`,
      tools: [systemLabel(system), saveFigureButton(box, `${system.system_id}.system`)],
    },
    box,
    facts([
      ["Modules", `Interference ${share(system.interference)}, adaptation ${share(system.adaptation)}`],
      ["Strand", strandSign(system.strand)],
      ["Missing", geneNames(system.missing_genes)],
      ["Broken", geneNames(system.broken_genes)],
      ["Contig", system.cut === "yes" && "It ends at this operon, so genes may be missing."],
      ["Genetic code", system.genetic_code !== "11" && system.genetic_code],
      ["Arrays", arrays.length ? arrayLinks(arrays, note) : "None is linked to it."],
      ["Remnant", remnant],
    ]),
  );
}

function orphanCard(sample, rows) {
  const shown = rows.slice(0, SYSTEMS_ON_A_PAGE);
  return card(
    { title: "Orphan arrays" },
    el("p", {}, `No system was found for ${counted(rows.length, "array")} of this sample.`),
    arrayLinks(shown, (cells) => cells.call),
    rows.length > shown.length && link("overview", { sample }, "All of the sample's arrays"),
  );
}
