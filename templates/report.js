// Sorts and filters tables, and marks a keyword in a text. The report reads well without it.
"use strict";

const ROWS_AT_ONCE = 200;
const collator = new Intl.Collator("de", { ignorePunctuation: true, numeric: true });
const numbers = new Intl.NumberFormat(document.documentElement.lang);

function share(output, shown, all) {
  const { text } = output.dataset;
  return text.replace("{shown}", numbers.format(shown)).replace("{all}", numbers.format(all));
}

// "München", "muenchen" and "Munchen" are the same to the filter.
function fold(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.replaceAll("ß", "ss").replace(/([aou])e/g, "$1");
}

function readRow(element) {
  const values = Array.from(element.cells, (cell) =>
    "value" in cell.dataset ? Number(cell.dataset.value) : cell.firstChild.textContent,
  );
  const words = Array.from(element.cells[0].children, (child) => child.textContent).join(" ");
  return { element, values, words: fold(words) };
}

// A large table's other rows come from a script, since file:// allows no fetch().
async function loadRows(src) {
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  const template = Object.assign(document.createElement("template"), { innerHTML: moreRows });
  return Array.from(template.content.children, readRow);
}

class SortableTable {
  constructor(section) {
    this.section = section;
    this.body = section.querySelector("tbody");
    this.headers = [...section.querySelectorAll("th")];
    this.input = section.querySelector("input");
    this.more = section.querySelector(".show-more");
    this.rows = Array.from(this.body.rows, readRow);
    this.limit = ROWS_AT_ONCE;

    this.headers.forEach((header) => this.addButton(header));
    this.input.addEventListener("input", () => this.update(ROWS_AT_ONCE));
    this.more.addEventListener("click", () => this.update(this.limit + ROWS_AT_ONCE));
    this.input.parentElement.hidden = false;
    this.more.hidden = !section.dataset.rows;
    section.querySelector(".pager")?.remove();
  }

  addButton(header) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const was = header.getAttribute("aria-sort");
      const descending = was ? was === "ascending" : header.classList.contains("number");
      this.headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      this.order = { column: header.cellIndex, sign: descending ? -1 : 1 };
      this.update(ROWS_AT_ONCE);
    });
  }

  async update(limit) {
    this.limit = limit;
    const { rows: source } = this.section.dataset;
    const all = this.rows.concat(source ? await (this.loaded ??= loadRows(source)) : []);
    const wanted = fold(this.input.value).split(/\s+/);
    const rows = all.filter((row) => wanted.every((word) => row.words.includes(word)));
    if (this.order) rows.sort((one, other) => this.compare(one, other));
    this.body.replaceChildren(...rows.slice(0, this.limit).map((row) => row.element));
    this.more.hidden = rows.length <= this.limit;
    const output = this.section.querySelector("output");
    output.value = share(output, rows.length, all.length);
  }

  compare(one, other) {
    const { column, sign } = this.order;
    const [a, b] = [one.values[column], other.values[column]];
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  }
}

// The URL's fragment names the keyword, so that a link from another page can choose it too.
class MarkedText {
  constructor(article) {
    this.article = article;
    // Offsets count code points, as Python does.
    this.lines = Array.from(article.children, (paragraph) => [...paragraph.textContent]);
    this.bar = document.querySelector(".marker");
    this.bar.querySelector("button").addEventListener("click", () => this.visit(this.current + 1));
    addEventListener("hashchange", () => this.choose(location.hash.slice(1)));
    this.choose(location.hash.slice(1));
  }

  choose(id) {
    const data = document.getElementById(id)?.dataset ?? {};
    const offsets = JSON.parse(data.offsets ?? "[]");
    for (const link of document.querySelectorAll(".extractors a")) {
      link.ariaCurrent = link.hash === `#${id}` ? "true" : null;
    }
    Object.assign(this.bar.querySelector("a"), { hidden: !("leading" in data), href: `${id}.html` });
    this.mark([...offsets]);
    this.bar.hidden = !offsets.length;
    if (offsets.length) this.visit(0);
  }

  mark(offsets) {
    let lineStart = 0;
    offsets.reverse();
    this.lines.forEach((line, number) => {
      const parts = [];
      let done = 0;
      while (offsets.at(-1) < lineStart + line.length) {
        const [start, end] = [Math.max(done, offsets.pop() - lineStart), offsets.pop() - lineStart];
        const mark = document.createElement("mark");
        mark.append(line.slice(start, end).join(""));
        parts.push(line.slice(done, start).join(""), mark);
        done = end;
      }
      const paragraph = this.article.children[number];
      paragraph.replaceChildren();
      for (const part of [...parts, line.slice(done).join("")]) paragraph.append(part);
      lineStart += line.length + 1;
    });
  }

  visit(number) {
    const marks = this.article.querySelectorAll("mark");
    this.current = number % marks.length;
    marks.forEach((mark, at) => mark.classList.toggle("current", at === this.current));
    marks[this.current].scrollIntoView({ block: "nearest" });
    const output = this.bar.querySelector("output");
    output.value = `${marks[this.current].textContent}: ${share(output, this.current + 1, marks.length)}`;
  }
}

document.querySelectorAll(".sortable").forEach((section) => new SortableTable(section));
document.querySelectorAll("article").forEach((article) => new MarkedText(article));
