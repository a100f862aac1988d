// The sequence viewer: a page of letters at a time, with motif search over the whole sample.
import { strandSign } from "./calls.js";
import { groupBy } from "./data.js";
import { IUPAC_CODES, motifFinder } from "./dna.js";
import { button, caption, counted, el, markKeys, menu, put, span, thousands } from "./dom.js";
import { figureBox } from "./figure.js";
import { lastOf, letterLines, loadSegments, segmentMap, segmentName } from "./segments.js";

const LINES_ON_A_PAGE = 24;
const LETTER_WIDTH = 7.9;
// Enough for a four-letter site in the largest genome that can be embedded by default.
const MAX_HITS = 200_000;
const MAX_MOTIF_LENGTH = 1000;
// Nobody scrolls a longer menu. Those with arrays are always listed, and any is reached by name.
const MAX_LISTED_CONTIGS = 500;

export function sequenceView(result) {
  const rowsOfSample = groupBy(result.rows, ({ cells }) => cells.sample);
  const samples = [
    ...new Set([
      ...result.assemblies,
      ...result.rows.filter((row) => row.hasSequence).map(({ cells }) => cells.sample),
    ]),
  ];
  if (!samples.length)
    return {
      content: el(
        "p",
        { class: "notice" },
        "This report holds no sequence. Give make_report the assembly with --fasta.",
      ),
    };
  const viewer = new Viewer(samples, (sample) =>
    loadSegments(result, sample, rowsOfSample.get(sample) ?? []),
  );
  return { content: viewer.element, update: (parameters) => viewer.follow(parameters) };
}

function arrayName({ contig, start, end, subtype }) {
  return `${contig}: ${span(start, end)}${subtype ? ` (${subtype})` : ""}`;
}

class Viewer {
  constructor(samples, load) {
    Object.assign(this, { samples, load, search: { hits: [] } });
    this.sampleMenu = menu(
      "Sample",
      samples.map((sample, at) => [at, sample]),
      () => this.open(samples[this.sampleMenu.value]),
    );
    this.segmentMenu = menu("Contig", [], () => this.jump(this.segments[this.segmentMenu.value]));
    this.arrayMenu = menu(
      "Go to an array",
      [],
      () => this.arrayMenu.value && this.jump(...this.arrays[this.arrayMenu.value]),
    );
    const position = el("input", {
      "aria-label": "Go to position or contig",
      placeholder: "Go to position or contig",
      size: 22,
      oninput: () => position.setCustomValidity(""),
      onkeydown: (event) => event.key === "Enter" && this.goTo(position),
    });
    const onkeydown = (event) => event.key === "Enter" && this.stepHit(event.shiftKey ? -1 : 1);
    this.motif = el("input", {
      class: "motif",
      "aria-label": "Motif",
      placeholder: "IUPAC motif",
      spellcheck: "false",
      oninput: () => this.findMotif(),
      onkeydown,
    });
    this.hitButtons = [
      button("Previous hit", () => this.stepHit(-1)),
      button("Next hit", () => this.stepHit(1)),
    ];
    this.pageButtons = [button("Previous", () => this.turn(-1)), button("Next", () => this.turn(1))];
    [this.hitStatus, this.pageStatus] = [el("span", { role: "status" }), el("span")];
    [this.map, this.letters, this.scope] = [figureBox(), el("div", { class: "letters scrolls" }), el("span")];
    const keys = [
      ["in-repeat", "repeat"],
      ["in-spacer", "spacer"],
      ["hit-forward", "motif, forward strand"],
      ["hit-reverse", "motif, reverse strand"],
    ];
    this.element = el(
      "div",
      { class: "card viewer" },
      el("div", { class: "toolbar" }, this.sampleMenu, this.segmentMenu, this.arrayMenu, position),
      el("div", { class: "toolbar" }, this.motif, this.hitButtons, this.hitStatus),
      this.map,
      this.letters,
      el(
        "div",
        { class: "toolbar pager" },
        this.pageStatus,
        el("span", { class: "toolbar" }, this.pageButtons),
      ),
      caption(markKeys(keys), this.scope),
    );
    addEventListener("resize", () => this.segment && this.letters.clientWidth && this.draw());
  }

  async follow(parameters) {
    const sample = parameters.get("sample");
    if (this.samples.includes(sample))
      await this.open(sample, parameters.get("contig"), Number(parameters.get("at")));
    else if (this.segment) this.draw();
    else await this.open(this.samples[0]);
  }

  async open(sample, contig, position) {
    this.segments = await this.load(sample);
    this.arrays = this.segments.flatMap((segment) =>
      segment.arrays.map(({ start, row }) => [segment, start, row]),
    );
    this.sampleMenu.value = this.samples.indexOf(sample);
    put(
      this.arrayMenu,
      el("option", { value: "" }, "Go to an array"),
      this.arrays.map(([, , row], value) => el("option", { value }, arrayName(row.cells))),
    );
    this.arrayMenu.hidden = !(this.arrays.length && this.segments[0].isWhole);
    put(
      this.scope,
      this.segments[0].isWhole
        ? "The search covers all contigs of the sample."
        : "This sample's assembly isn't embedded, so only its arrays and their flanks are shown and searched.",
    );
    this.collectHits();
    const onContig = this.segments.filter((segment) => segment.contig === contig);
    const wanted =
      onContig.find(({ arrays }) => arrays.some(({ start }) => start === position)) ?? onContig[0];
    if (wanted) this.jump(wanted, position);
    else this.jump(...(this.arrays[0] ?? [this.segments[0]]));
  }

  /** Letters on a line: as many tens as fit beside the positions. */
  get lineLength() {
    return 10 * Math.min(Math.max(Math.floor((this.letters.clientWidth / LETTER_WIDTH - 12) / 10), 2), 15);
  }

  goTo(box) {
    const text = box.value.trim();
    const position = /^\d[\d, ]*$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
    const holds = (segment) =>
      segment.contig === this.segment.contig && position >= segment.first && position <= lastOf(segment);
    const [holding, named] = [this.segments.find(holds), this.segments.find(({ contig }) => contig === text)];
    if (holding) this.jump(holding, position);
    else if (named) this.jump(named);
    else
      box.setCustomValidity("The report holds no such position on this contig, and no contig of that name.");
    box.reportValidity();
  }

  jump(segment, position = segment.arrays[0]?.start ?? segment.first) {
    if (segment !== this.segment) {
      const isListed = (each, at) => at < MAX_LISTED_CONTIGS || each.arrays.length || each === segment;
      const option = (each, value) => isListed(each, value) && el("option", { value }, segmentName(each));
      put(this.segmentMenu, this.segments.map(option));
      this.segmentMenu.value = this.segments.indexOf((this.segment = segment));
    }
    this.top = position - 2 * this.lineLength;
    this.draw();
  }

  turn(pages) {
    this.top += pages * LINES_ON_A_PAGE * this.lineLength;
    this.draw();
  }

  draw() {
    const { segment, lineLength, search } = this;
    const offset = Math.min(Math.max(this.top - segment.first, 0), segment.sequence.length - 1);
    this.top = segment.first + offset - (offset % lineLength);
    const range = [this.top, Math.min(this.top + LINES_ON_A_PAGE * lineLength - 1, lastOf(segment))];
    const hits = search.hits.filter((hit) => hit.segment === segment).map(({ at }) => at);
    put(
      this.map,
      segmentMap(segment, hits, range, (position) => this.jump(segment, position)),
    );
    put(this.letters, letterLines(segment, range, lineLength, search));
    put(this.pageStatus, `${segment.contig}: ${span(...range)}, forward strand`);
    this.pageButtons[0].disabled = range[0] === segment.first;
    this.pageButtons[1].disabled = range[1] === lastOf(segment);
  }

  findMotif() {
    this.collectHits();
    const { hits } = this.search;
    const ahead = hits.findIndex(
      ({ segment, at }) => segment === this.segment && segment.first + at >= this.top,
    );
    if (hits.length) this.showHit(Math.max(ahead, 0));
    else this.draw();
  }

  collectHits() {
    const motif = this.motif.value.toUpperCase().replace(/\s/g, "").replaceAll("U", "T");
    const stray = [...motif].find((letter) => !IUPAC_CODES.includes(letter));
    const problem =
      (stray && `${stray} isn't an IUPAC code: use ${IUPAC_CODES}.`) ||
      (motif.length > MAX_MOTIF_LENGTH && `A motif may have up to ${thousands(MAX_MOTIF_LENGTH)} letters.`);
    if (problem || !motif) this.search = { hits: [], summary: problem };
    else this.search = searchSegments(this.segments, motif);
    put(this.hitStatus, this.search.summary);
    for (const each of this.hitButtons) each.disabled = !this.search.hits.length;
  }

  stepHit(step) {
    const { hits, current } = this.search;
    if (hits.length) this.showHit(current ? (hits.indexOf(current) + step + hits.length) % hits.length : 0);
  }

  showHit(index) {
    const { hits, summary, motif } = this.search;
    const { segment, at, forward, reverse } = (this.search.current = hits[index]);
    const start = segment.first + at;
    const strands = forward && reverse ? "both strands" : `${strandSign(forward ? "+" : "-")} strand`;
    put(
      this.hitStatus,
      `${summary} Hit ${thousands(index + 1)} is at ${span(start, start + motif.length - 1)}, ${strands}.`,
    );
    this.jump(segment, start);
  }
}

/** A place where the motif reads on both strands is one hit. */
function searchSegments(segments, motif) {
  const find = motifFinder(motif);
  const hits = [];
  for (const segment of segments) {
    for (const hit of find(segment.sequence)) {
      if (hits.length === MAX_HITS)
        return {
          motif,
          find,
          hits,
          summary: `Over ${counted(MAX_HITS, "hit")}; the buttons step through those.`,
        };
      hits.push(Object.assign(hit, { segment }));
    }
  }
  const [forward, reverse] = ["forward", "reverse"].map((strand) =>
    thousands(hits.filter((hit) => hit[strand]).length),
  );
  return {
    motif,
    find,
    hits,
    summary: hits.length
      ? `${counted(hits.length, "hit")}: ${forward} forward, ${reverse} reverse.`
      : "No hits.",
  };
}
