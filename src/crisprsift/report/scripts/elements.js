// An array's repeats and spacers, in the direction of transcription, with what is notable about each.
import { groupBy } from "./data.js";
import { counted, span } from "./dom.js";
import { COLOUR } from "./figure.js";

// None is a gene's colour. Duplicates are also labelled, so the colours may recur.
const DUPLICATE_COLOURS = [COLOUR.purple, COLOUR.yellow, "#b9a7e8", "#c9a27a"];
// The table flags end copies only. An inner one is drawn as degenerate once this share of it differs.
const DEGENERATE_SHARE = 0.2;

export function elementsOf({ parts, aligned }) {
  const elements = parts.map(([isRepeat, start, end, sequence, number, mark]) => {
    const row = isRepeat ? aligned.copies[number - 1] : "";
    const differences = [...row].filter(
      (letter, at) => letter !== " " && letter !== aligned.consensus[at],
    ).length;
    return {
      isRepeat,
      number,
      name: `${isRepeat ? "Repeat" : "Spacer"} ${number}`,
      sequence,
      start,
      end,
      mark: mark ?? (differences >= DEGENERATE_SHARE * sequence.length ? "degenerate" : undefined),
      row,
      differences,
    };
  });
  const spacers = groupBy(
    elements.filter((element) => !element.isRepeat),
    (element) => element.sequence,
  );
  [...spacers.values()]
    .filter((copies) => copies.length > 1)
    .forEach((copies, at) => {
      const duplicate = {
        first: copies[0].number,
        count: copies.length,
        colour: DUPLICATE_COLOURS[at % DUPLICATE_COLOURS.length],
      };
      for (const element of copies) element.duplicate = duplicate;
    });
  return elements;
}

export function remarkOn({ mark, duplicate, number }) {
  if (duplicate)
    return duplicate.first === number
      ? `one of ${duplicate.count} copies`
      : `same as spacer ${duplicate.first}`;
  return { partial: "cut by the contig's end", degenerate: "degenerate" }[mark];
}

export function describeElement(element) {
  const { name, start, end, sequence, differences } = element;
  const notes = [
    `${sequence.length} nt`,
    differences && `${counted(differences, "difference")} from the consensus`,
    remarkOn(element),
  ];
  return `${name}, ${span(start, end)}: ${notes.filter(Boolean).join(", ")}`;
}
