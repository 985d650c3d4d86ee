// Tables that sort and filter. Their state is kept in the history, so that Back restores it.

const collator = new Intl.Collator("de", { numeric: true });

// A table whose rows all stand in the page.
class Table {
  constructor(section) {
    this.section = section;
    this.body = section.querySelector("tbody");
    this.headers = [...section.querySelectorAll("th")];
    this.input = section.querySelector("input");
    this.more = element("button", { class: "show-more", hidden: "" }, say("showMore"));
    this.state = { filter: "", limit: ROWS_AT_ONCE, column: null, sign: 1 };
  }

  async start() {
    this.headers.forEach((header) => this.addButton(header));
    this.body.parentElement.after(this.more);
    this.more.addEventListener("click", () => this.showMore());
    this.section.querySelector(".filter")?.removeAttribute("hidden");
    this.input?.addEventListener("input", () => this.change({ filter: this.input.value }));
    this.section.addEventListener("click", () => this.remember());
    const saved = history.state?.[this.section.id];
    if (!saved) return;
    if (this.input) this.input.value = saved.filter;
    await this.change(saved);
    if (history.state.scroll) scrollTo(0, history.state.scroll);
  }

  addButton(header) {
    const button = element("button", {}, ...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const was = header.getAttribute("aria-sort");
      const descending = was ? was === "ascending" : header.classList.contains("number");
      this.change({ column: header.cellIndex, sign: descending ? -1 : 1 });
    });
  }

  // Each row's `values` by column, the `words` that a filter searches, and its `element()`.
  async readRows() {
    return Array.from(this.body.rows, (row) => ({
      values: Array.from(row.cells, (cell) => ("value" in cell.dataset ? +cell.dataset.value : cell.textContent)),
      words: fold(row.cells[0].textContent),
      element: () => row,
    }));
  }

  async change(changes) {
    Object.assign(this.state, { limit: ROWS_AT_ONCE }, changes);
    const all = await (this.rows ??= this.readRows());
    const { filter, limit, column, sign } = this.state;
    const wanted = fold(filter).split(/\s+/);
    const rows = all.filter((row) => wanted.every((word) => row.words.includes(word)));
    if (column !== null) {
      const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
      rows.sort((one, other) => sign * compare(one.values[column], other.values[column]));
      this.headers.forEach((header) => header.removeAttribute("aria-sort"));
      this.headers[column].setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    }
    this.body.replaceChildren(...rows.slice(0, limit).map((row) => row.element()));
    this.more.hidden = rows.length <= limit;
    await this.describe(rows.length, all.length);
  }

  describe(shown, all) {
    this.section.querySelector("output")?.replaceChildren(say("share", { shown, all }));
  }

  async showMore() {
    const shown = this.body.rows.length;
    await this.change({ limit: this.state.limit + ROWS_AT_ONCE });
    this.body.rows[shown]?.querySelector("a")?.focus();
  }

  remember() {
    if (this.rows) history.replaceState({ ...history.state, [this.section.id]: this.state, scroll: scrollY }, "");
  }
}

// The table of all pages. The overview holds only its first rows, and loads the rest when asked.
class PageTable extends Table {
  start() {
    this.size = +this.section.dataset.size;
    this.more.hidden = this.body.rows.length === this.size;
    this.section.querySelector(".pager")?.remove();
    return super.start();
  }

  async readRows() {
    const pages = await loadPages([...Array(this.size).keys()]);
    const columns = this.headers.map((header) => header.dataset.column);
    return pages.sort((one, other) => one.title - other.title).map((page) => ({
      values: columns.map((column) => page[column]),
      words: fold([page.label, page.keywords, page.byline, page.url, readable(page.url)].join(" ")),
      element: () => element("tr", {}, this.headers.map((header) => this.cell(page, header))),
    }));
  }

  cell(page, header) {
    const contents = {
      title: () => [pageLink(page), element("small", {}, page.keywords)],
      published: () => day(page.published),
      lang: () => page.lang,
      incoming: () => number(page.incoming),
      pagerank: () => pagerank(page.pagerank, this.size),
    };
    return element("td", { class: header.className }, contents[header.dataset.column]());
  }

  describe(shown, all) {
    super.describe(shown, all);
    const word = this.state.filter.trim();
    const link = element("a", { href: `${BASE}keywords.html${fragment({ word })}` }, `${say("lookUp")} →`);
    this.section.querySelector(".filter a")?.remove();
    if (word) this.section.querySelector(".filter").append(link);
  }
}
