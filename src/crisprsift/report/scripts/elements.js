// An array's repeats and spacers, in the direction of transcription, with what is notable about each.
import { groupBy } from "./data.js";
import { counted, span } from "./dom.js";
import { COLOUR } from "./figure.js";

// None is a gene's colour. Duplicates are also labelled, so the colours may recur.
const DUPLICATE_COLOURS = [COLOUR.purple, COLOUR.yellow, "#b9a7e8", "#c9a27a"];

export function elementsOf({ parts, aligned, differences }) {
  const elements = parts.map(([isRepeat, start, end, sequence, number, mark]) => ({
    isRepeat,
    number,
    name: `${isRepeat ? "Repeat" : "Spacer"} ${number}`,
    sequence,
    start,
    end,
    mark,
    row: isRepeat ? aligned.copies[number - 1] : "",
    differences: isRepeat ? differences[number - 1] : 0,
  }));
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
  return { partial: "cut by the contig's end", degenerate: "degenerate", gap: "a gap in the assembly" }[mark];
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
