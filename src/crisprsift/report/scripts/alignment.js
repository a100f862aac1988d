// Repeats and spacers, one pair on a line. Each is a button; the arrow keys move between them.
import { button, el, marked, thousands } from "./dom.js";
import { describeElement, remarkOn } from "./elements.js";

// Wider than any usual spacer, so that one long insertion doesn't stretch the table.
const SPACER_LINE = /.{1,72}/g;

/** Gives the table, and `select(element)`. `consensus` is an element too, with an aligned `row`. */
export function alignmentTable(consensus, elements, strand, onPick) {
  const buttons = new Map();
  const pickButton = (element, content) => {
    const title = element === consensus ? consensus.name : describeElement(element);
    buttons.set(
      element,
      button(content, () => onPick(element), { title, tabindex: -1, "aria-pressed": "false" }),
    );
    return buttons.get(element);
  };
  const tag = (element) => {
    const remark = element && remarkOn(element);
    return (
      remark &&
      el(
        "span",
        { class: "tag", style: element.duplicate && `--colour: ${element.duplicate.colour}` },
        remark,
      )
    );
  };
  const number = (text) => el("td", { class: "number" }, text);

  const consensusLine = el(
    "tr",
    { class: "consensus" },
    el("td", { colspan: 2, class: "number" }, "Consensus"),
    el("td", { colspan: 4 }, pickButton(consensus, consensus.row)),
  );
  const lines = [];
  for (let at = 0; at < elements.length; at += 2) {
    const [repeat, spacer] = [elements[at], elements[at + 1]];
    const differs = (column) =>
      repeat.row[column] === consensus.row[column] || repeat.row[column] === " " ? "" : "differs";
    lines.push(
      el(
        "tr",
        {},
        number(repeat.number),
        number(thousands(strand === "-" ? repeat.end : repeat.start)),
        el("td", {}, pickButton(repeat, el("span", { class: "same" }, marked(repeat.row, differs)))),
        el(
          "td",
          {},
          spacer ? pickButton(spacer, spacer.sequence.match(SPACER_LINE).join("\n")) : tag(repeat),
        ),
        number(spacer?.sequence.length),
        el("td", {}, spacer && [tag(repeat), tag(spacer)]),
      ),
    );
  }

  const order = [consensus, ...elements];
  let selected = consensus;
  const onkeydown = (event) => {
    const at = order.indexOf(selected);
    const moves = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at === 1 ? 0 : at - 2,
      ArrowDown: at ? at + 2 : 1,
      Home: 0,
      End: order.length - 1,
    };
    const next = order[moves[event.key]];
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    onPick(next);
    buttons.get(next).focus();
  };
  const headings = [
    ["No.", "number"],
    ["Position", "number"],
    ["Repeat"],
    ["Spacer"],
    ["nt", "number"],
    ["Note"],
  ];
  const head = el(
    "tr",
    {},
    headings.map(([title, classes]) => el("th", { scope: "col", class: classes }, title)),
  );
  const element = el(
    "div",
    { class: "alignment", onkeydown },
    el("table", {}, el("thead", {}, head, consensusLine), el("tbody", {}, lines)),
  );

  function select(picked) {
    for (const [each, isOn] of [
      [selected, false],
      [picked, true],
    ]) {
      buttons.get(each).setAttribute("aria-pressed", isOn);
      buttons.get(each).tabIndex = isOn ? 0 : -1;
    }
    selected = picked;
  }
  return { element, select, reveal: (picked) => buttons.get(picked).scrollIntoView({ block: "nearest" }) };
}
