// A table to sort and page through. Only one page's rows are ever in the document.
import { button, el, menu, put, thousands } from "./dom.js";

const PAGE_SIZES = [25, 100, 1000];
const collator = new Intl.Collator("en", { numeric: true });

export const compareNames = collator.compare;

/** Previous and next buttons over a list. `onPage` gets the items of each page shown. */
export class Pager {
  constructor(size, onPage, extra) {
    Object.assign(this, { size, onPage, items: [], first: 0 });
    this.status = el("span", { role: "status" });
    this.previous = button("Previous", () => this.turnTo(this.first - this.size));
    this.next = button("Next", () => this.turnTo(this.first + this.size));
    this.controls = el("span", { class: "toolbar" }, extra, this.previous, this.next);
    this.element = el("div", { class: "toolbar pager" }, this.status, this.controls);
  }

  show(items) {
    this.items = items;
    this.turnTo(0);
  }

  turnTo(first) {
    const total = this.items.length;
    const last = Math.min(first + this.size, total);
    this.first = first;
    put(
      this.status,
      total ? `${thousands(first + 1)}–${thousands(last)} of ${thousands(total)}` : "Nothing matches",
    );
    this.previous.disabled = first === 0;
    this.next.disabled = last === total;
    this.controls.hidden = total <= Math.min(this.size, PAGE_SIZES[0]);
    this.onPage(this.items.slice(first, last));
  }
}

/**
 * A column has a `title` and a `value(row)` to sort by, and may have `show(row)`, `help`, `classes` and
 * `isNumber`. One that is empty in every row is left out. A click on a row follows its first link.
 */
export class DataTable {
  constructor(columns, rows, { pageSize = PAGE_SIZES[0] } = {}) {
    this.columns = columns.filter((column) => column && rows.some((row) => column.value(row) != null));
    this.headings = this.columns.map((column) =>
      el(
        "th",
        { scope: "col", class: column.isNumber && "number", title: column.help },
        button(column.title, () => this.sortBy(column)),
      ),
    );
    this.body = el("tbody");
    const sizes = [...new Set([pageSize, ...PAGE_SIZES])].map((size) => [size, `${thousands(size)} rows`]);
    const resize = (event) => this.resize(Number(event.target.value));
    this.pager = new Pager(
      pageSize,
      (page) =>
        put(
          this.body,
          page.map((row) => this.draw(row)),
        ),
      menu("Rows on a page", sizes, resize),
    );
    this.total = rows.length;
    const table = el("table", {}, el("thead", {}, el("tr", {}, this.headings)), this.body);
    this.element = el("div", {}, el("div", { class: "scrolls" }, table), this.pager.element);
    this.show(rows);
  }

  /** The rows of all pages, in the order shown. */
  get rows() {
    return this.pager.items;
  }

  show(rows) {
    this.unsorted = rows;
    this.pager.element.hidden =
      rows.length === this.total && this.total <= Math.min(this.pager.size, PAGE_SIZES[0]);
    this.pager.show(this.sorted ? sortedBy(rows, this.sorted, this.sign) : rows);
  }

  resize(size) {
    this.pager.size = size;
    this.pager.turnTo(0);
  }

  /** Paper has no next button, so a printout gets the largest page. */
  expandInPrint() {
    let before;
    addEventListener("beforeprint", () => {
      before = { size: this.pager.size, first: this.pager.first };
      this.resize(PAGE_SIZES.at(-1));
    });
    addEventListener("afterprint", () => {
      this.pager.size = before.size;
      this.pager.turnTo(before.first);
    });
    return this;
  }

  sortBy(column) {
    this.sign = this.sorted === column ? -this.sign : 1;
    this.sorted = column;
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    this.headings[this.columns.indexOf(column)].setAttribute(
      "aria-sort",
      this.sign > 0 ? "ascending" : "descending",
    );
    this.show(this.unsorted);
  }

  draw(row) {
    const cells = this.columns.map((column) =>
      el(
        "td",
        { class: column.isNumber ? "number" : column.classes },
        column.value(row) != null && (column.show ?? column.value)(row),
      ),
    );
    const line = el("tr", {}, cells);
    const target = line.querySelector("a");
    if (target) {
      line.className = "leads";
      line.addEventListener("click", (event) => {
        if (!event.target.closest("a") && getSelection().isCollapsed) target.click();
      });
    }
    return line;
  }
}

/** Empty cells go last in either direction. */
function sortedBy(rows, column, sign) {
  const compare = column.isNumber ? (one, other) => one - other : compareNames;
  const keyed = rows.map((row) => [column.value(row), row]);
  keyed.sort(([one], [other]) =>
    one == null || other == null ? (one == null) - (other == null) : sign * compare(one, other),
  );
  return keyed.map(([, row]) => row);
}

export function searchBox(placeholder, oninput) {
  return el("input", { type: "search", "aria-label": "Search", placeholder, oninput });
}

/** A test of whether a row's lower-case text holds every word of a query. */
export function matcher(query) {
  // A subtype must start a word, or I-A would find II-A and III-A.
  const words = query
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => (/^[iv]+-[a-z]\d?$/.test(word) ? ` ${word}` : word));
  return (textOf) => words.every((word) => textOf().includes(word));
}
