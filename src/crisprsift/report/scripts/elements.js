// An array's repeats and spacers, in the direction of transcription, with what is notable about each.
import { groupBy } from "./data.js";
import { counted, span } from "./dom.js";
import { COLOUR } from "./figure.js";

const DUPLICATE_COLOURS = [COLOUR.orange, COLOUR.sky, COLOUR.purple, COLOUR.yellow, COLOUR.green];

export function elementsOf({ elements: { sequences, starts, ends, marks }, aligned }) {
  const elements = sequences.map((sequence, index) => {
    const isRepeat = index % 2 === 0;
    const number = Math.floor(index / 2) + 1;
    const row = isRepeat ? aligned.copies[number - 1] : "";
    return {
      isRepeat,
      number,
      name: `${isRepeat ? "Repeat" : "Spacer"} ${number}`,
      sequence,
      start: starts[index],
      end: ends[index],
      mark: marks[index],
      row,
      differences: [...row].filter((letter, at) => letter !== " " && letter !== aligned.consensus[at]).length,
    };
  });
  const spacers = groupBy(elements.filter((element) => !element.isRepeat), (element) => element.sequence);
  [...spacers.values()].filter((copies) => copies.length > 1).forEach((copies, at) => {
    const duplicate = { first: copies[0].number, count: copies.length, colour: DUPLICATE_COLOURS[at % DUPLICATE_COLOURS.length] };
    for (const element of copies) element.duplicate = duplicate;
  });
  return elements;
}

export function remarkOn({ mark, duplicate, number }) {
  if (duplicate) return duplicate.first === number ? `occurs ${duplicate.count} times` : `same as spacer ${duplicate.first}`;
  return { partial: "cut by the contig's end", degenerate: "degenerate" }[mark];
}

export function describeElement(element) {
  const { name, start, end, sequence, differences } = element;
  const notes = [`${sequence.length} nt`, differences && `${counted(differences, "difference")} from the consensus`, remarkOn(element)];
  return `${name}, ${span(start, end)}: ${notes.filter(Boolean).join(", ")}`;
}
