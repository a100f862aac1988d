// Building the page. Text only ever enters it as text nodes and attribute values, never as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const numberFormat = new Intl.NumberFormat("en-US");

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

/** Replaces an element's children. Lists are flattened, and false, null and undefined left out. */
export function put(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child !== false && child != null) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

/** `choices` are [value, label] pairs. */
export function menu(label, choices, onchange) {
  const options = choices.map(([value, text]) => el("option", { value }, text));
  return el("select", { "aria-label": label, onchange }, options);
}

export function card({ title, tools, classes = "" }, ...children) {
  const heading = el(
    "div",
    { class: "toolbar heading" },
    el("h2", {}, title),
    el("div", { class: "toolbar" }, tools),
  );
  return el("section", { class: `card ${classes}`, "aria-label": title }, heading, children);
}

export function caption(...children) {
  return el("p", { class: "caption" }, children);
}

/** A key to the marks in a sequence, from [class, meaning] pairs. */
export function markKeys(pairs) {
  return pairs.map(([mark, meaning]) =>
    el("span", { class: "key" }, el("code", {}, el("mark", { class: mark }, "ACGT")), ` ${meaning}`),
  );
}

/** A list of [name, value] pairs, less those without a value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return el(
    "dl",
    { class: "facts" },
    known.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
  );
}

/** Text with each run of letters that `classAt` gives the same classes wrapped in a mark. */
export function marked(text, classAt) {
  const runs = [];
  for (let start = 0, end = 1; start < text.length; start = end++) {
    const classes = classAt(start);
    while (end < text.length && classAt(end) === classes) end++;
    runs.push(classes ? el("mark", { class: classes }, text.slice(start, end)) : text.slice(start, end));
  }
  return runs;
}

export function link(view, parameters, ...children) {
  return el("a", { href: address(view, parameters) }, children);
}

export function address(view, parameters) {
  return `#${view}?${new URLSearchParams(parameters)}`;
}

export function save(name, type, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, { type }));
  el("a", { href, download: name.replace(/[^\p{L}\p{N}._-]+/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function thousands(number) {
  return numberFormat.format(number);
}

export function counted(number, noun, plural = `${noun}s`) {
  return `${thousands(number)} ${Number(number) === 1 ? noun : plural}`;
}

export function span(start, end) {
  return `${thousands(start)}–${thousands(end)}`;
}

export function shortened(text, length) {
  const letters = [...text];
  if (letters.length <= length) return text;
  // Names in one survey tend to differ at their ends.
  const head = Math.ceil(length / 2);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - length).join("")}`;
}
