// What speaks for an array, its subtype and its strand, in plain words.
import { casGenes } from "./architecture.js";
import { keyKmers, kmerKey, locusLabel, repeatWithKmers, strandSign } from "./calls.js";
import { callOf, isConfident, isSubtype } from "./data.js";
import { reverseComplement } from "./dna.js";
import { caption, card, counted, el, facts, link, thousands } from "./dom.js";

// First and last are on the forward strand, as the figure is.
const FLAG_WORDS = new Map([
  ["contig_start", "It lies at the contig's start, and may run on past it."],
  ["contig_end", "It lies at the contig's end, and may run on past it."],
  ["partial_first", "The contig's start cuts the leftmost copy short."],
  ["partial_last", "The contig's end cuts the rightmost copy short."],
  ["gap", "A gap in the assembly lies within it. That is no spacer, and may hide several."],
  ["interrupted", "An insertion or a gap splits the array, and this is one of its parts, which share a locus_id."],
  ["spans_origin", "It runs across the origin of a circular contig, so its end lies past the contig's length."],
  ["may_span_origin", "The contig's two ends continue one array. If the contig is circular, run again with --circular."],
  ["degenerate_first", "The leftmost copy is degenerate, so the spacer beside it is less certain."],
  ["degenerate_last", "The rightmost copy is degenerate, so the spacer beside it is less certain."],
  ["long_spacer", "A spacer is unusually long: it may hide an insertion or a decayed repeat."],
  ["one_spacer", "It has a single spacer, and rests on a repeat seen elsewhere."],
]);
const AGREEMENT_WORDS = new Map([
  ["agree", "That agrees with the repeat."],
  ["disagree", "That disagrees with the repeat."],
  ["foreign_operon", "The repeat is of another subtype, and that operon only lies near."],
  [
    "type_III_shares_type_I_repeat",
    "A type III system without its own cas1 and cas2 often uses a type I array, as this one seems to.",
  ],
]);
const BASIS_WORDS = new Map([
  ["verified_repeat", "a repeat whose direction is verified"],
  ["repeat_model", "the repeat's sequence"],
  ["array_shape", "the array's ends and spacers"],
  ["cas_genes", "the direction of the cas genes"],
  ["sister_arrays", "the sample's other arrays of this repeat"],
]);

const CALL_BASIS_WORDS = new Map([
  ["repeat", "its repeat"],
  ["genes_nearby", "the genes nearby"],
  ["sister_array", "another array of this repeat in the sample"],
  ["system_elsewhere", "a system elsewhere in the genome that its repeat fits"],
]);

function strong(text) {
  return el("strong", {}, text);
}

function bullets(items) {
  const known = items.filter(Boolean);
  return (
    known.length > 0 &&
    el(
      "ul",
      {},
      known.map((item) => el("li", {}, item)),
    )
  );
}

export function validityCard(cells) {
  const reasons =
    cells.evidence
      ?.split("; ")
      .map((reason) =>
        reason.replace(/^[a-z](?!-)/, (letter) => letter.toUpperCase()).replace(/\.?$/, "."),
      ) ?? [];
  const flags = cells.flags?.split(",").map((flag) => FLAG_WORDS.get(flag) ?? flag) ?? [];
  return card(
    { title: "Is it a CRISPR array?" },
    el(
      "p",
      {},
      cells.validity
        ? ["Its validity is ", strong(cells.validity), ", from 0 for a look-alike to 1 for an array."]
        : "It hasn't been scored by rf_validate.",
    ),
    bullets([...reasons, ...flags]),
  );
}

function verdict(cells) {
  const probability = cells.probability && [", with a probability of ", strong(cells.probability)];
  if (isSubtype(cells.subtype))
    return [
      "The repeat is called ",
      strong(cells.subtype),
      cells.variant && ` (variant ${cells.variant})`,
      probability,
      ".",
    ];
  if (!cells.best_subtype) return "The repeat has no subtype assigned.";
  return [
    "No subtype passes the cut-off, so it is ",
    strong("unassigned"),
    `. The likeliest is ${cells.best_subtype}`,
    probability,
    ".",
  ];
}

function nearestKnown({ edit_distance, closest_subtype, novel }) {
  if (!edit_distance) return null;
  const known = `known ${closest_subtype ? `${closest_subtype} ` : ""}repeat`;
  if (edit_distance === "0") return `It is identical to a ${known}.`;
  return `It is ${counted(edit_distance, "edit")} from the closest ${known}${novel === "yes" ? ", which makes it novel" : ""}.`;
}

function nearestStrain({ closest_strain, strain_accession, strain_subtype, strain_edit_distance }) {
  const notes = [
    strain_accession,
    strain_subtype,
    strain_edit_distance && counted(strain_edit_distance, "edit"),
  ].filter(Boolean);
  return (
    closest_strain &&
    `The closest named strain is ${closest_strain}${notes.length ? ` (${notes.join(", ")})` : ""}.`
  );
}

/** A known repeat on the strand that shares more 4-mers with `repeat`, for comparing by eye. */
function alongside(repeat, known) {
  const shared = (strand) =>
    [...strand.slice(3)].filter((_, at) => repeat.includes(strand.slice(at, at + 4))).length;
  const other = reverseComplement(known);
  return shared(other) > shared(known) ? other : known;
}

export function subtypeCard({ cells, repeat }) {
  if (!cells.subtype)
    return card({ title: "Which subtype?" }, el("p", {}, "It hasn't been through classify."));
  const kmers = [...new Set(keyKmers(cells).map(({ kmer }) => kmer))];
  const sequences = [
    [cells.contig ? "Forward strand" : "Repeat", repeatWithKmers(repeat, cells)],
    [
      "Closest known",
      cells.edit_distance !== "0" &&
        cells.closest_repeat &&
        el("code", {}, alongside(repeat, cells.closest_repeat)),
    ],
  ];
  return card(
    { title: "Which subtype?" },
    el("p", {}, verdict(cells)),
    bullets([
      cells.runner_up &&
        `The runner-up is ${cells.runner_up}${cells.runner_up_probability ? `, at ${cells.runner_up_probability}` : ""}.`,
      nearestKnown(cells),
      nearestStrain(cells),
      kmers.length > 0 && `The k-mers that weigh most are ${kmers.join(", ")}.`,
    ]),
    facts(sequences),
    kmers.length > 0 && caption(kmerKey()),
  );
}

/** Only once the genes have been looked for: until then the call is the repeat's. */
export function callCard(cells, systems) {
  if (!cells.call || !cells.cas_window_cut) return null;
  const reasons = cells.call_basis?.split(",").map((basis) => CALL_BASIS_WORDS.get(basis) ?? basis);
  const ids = cells.system_id?.split(",") ?? [];
  const named = (id) => {
    const system = systems.find(({ system_id }) => system_id === id);
    return system ? link("systems", { sample: system.sample, id }, `${system.subtype} on `, locusLabel(system)) : id;
  };
  const sentence = reasons
    ? [
        isConfident(cells) ? "It is called " : "Only its type is known: ",
        strong(callOf(cells)),
        `, going by ${new Intl.ListFormat("en").format(reasons)}. `,
      ]
    : ["Neither its repeat nor any system settles it, so it is ", strong("unassigned"), ". "];
  return card(
    { title: "What is the call?" },
    el("p", {}, sentence, ids.length ? "It is linked to:" : "It is an orphan: no system is linked to it."),
    bullets(ids.map(named)),
  );
}

export function strandCard({ strand, strand_probability, strand_basis }) {
  if (!strand || !strand_probability) return null;
  const reasons = strand_basis?.split(",").map((basis) => BASIS_WORDS.get(basis) ?? basis);
  const sentence =
    strand === "."
      ? ["Neither is sure enough: the likelier has a probability of ", strong(strand_probability)]
      : [
          "It is transcribed on the ",
          strong(`${strandSign(strand)} strand`),
          ", with a probability of ",
          strong(strand_probability),
          reasons && `, going by ${new Intl.ListFormat("en").format(reasons)}`,
        ];
  return card({ title: "Which strand?" }, el("p", {}, sentence, "."));
}

function geneVerdict({ cas_subtype, cas_systems, cas_agreement }, nGenes) {
  const agreement = AGREEMENT_WORDS.get(cas_agreement);
  if (cas_subtype === "multiple") {
    return [
      "Genes of ",
      strong(cas_systems?.replaceAll(",", " and ") ?? "several subtypes"),
      " lie nearby. ",
      cas_agreement === "agree" ? "The repeat agrees with one." : agreement,
    ];
  }
  if (cas_subtype) return ["The genes nearby belong to ", strong(cas_subtype), ". ", agreement];
  return nGenes
    ? "The genes nearby include no signature gene, so they name no subtype."
    : "No cas gene was found nearby.";
}

export function casCard(cells) {
  if (!Object.keys(cells).some((column) => /^cas1?_/.test(column))) return null;
  const genes = casGenes(cells);
  return card(
    { title: "What do the cas genes say?" },
    el("p", {}, geneVerdict(cells, genes.length)),
    bullets([
      genes.length > 0 && [
        `${counted(genes.length, "gene")}: `,
        el("i", {}, genes.map(({ name }) => name).join(", ")),
        ".",
      ],
      cells.cas_distance === "0" && "The array lies within an operon, or touches one.",
      cells.cas_distance > 0 && `The nearest operon is ${thousands(cells.cas_distance)} nt from the array.`,
      genes.length > 0 &&
        cells.cas1_cas2 === "no" &&
        "cas1 and cas2 aren't both among them, so the array may rely on another system's.",
      cells.cas_window_cut === "yes" &&
        "The contig ends within the window searched, so genes may be missing.",
    ]),
  );
}
