// IUPAC letters and motifs.

const BASES_OF = {
  A: "A",
  C: "C",
  G: "G",
  T: "T",
  R: "AG",
  Y: "CT",
  K: "GT",
  M: "AC",
  S: "CG",
  W: "AT",
  B: "CGT",
  D: "AGT",
  H: "ACT",
  V: "ACG",
  N: "ACGT",
};
const COMPLEMENT = Object.fromEntries([..."ACGTRYKMBVDH"].map((code, at) => [code, "TGCAYRMKVBHD"[at]]));

export const IUPAC_CODES = Object.keys(BASES_OF).join("");

export function reverseComplement(sequence) {
  return [...sequence]
    .reverse()
    .map((code) => COMPLEMENT[code] ?? code)
    .join("");
}

export function gcPercent(sequence) {
  return Math.round((100 * sequence.replace(/[^GC]/g, "").length) / sequence.length);
}

/** A letter of the sequence matches if every base that it may be does, so a run of N is no hit. */
function patternOf(motif) {
  const within = (code) =>
    [...IUPAC_CODES].filter((letter) => [...BASES_OF[letter]].every((base) => BASES_OF[code].includes(base)));
  return [...motif].map((code) => `[${within(code).join("")}]`).join("");
}

/** Gives a function that yields a sequence's hits on both strands, overlapping ones too, from left to right. */
export function motifFinder(motif) {
  const patterns = [motif, reverseComplement(motif)].map(patternOf);
  const [forward, reverse] = patterns.map((pattern) => new RegExp(`^${pattern}`));
  return function* (sequence) {
    const either = new RegExp(patterns.join("|"), "g");
    for (let found; (found = either.exec(sequence)); either.lastIndex = found.index + 1) {
      yield { at: found.index, forward: forward.test(found[0]), reverse: reverse.test(found[0]) };
    }
  };
}
