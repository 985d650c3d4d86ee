// A document's page: marks in its text, and whatever depends on the rest of the corpus.

// The URL's fragment names the marks, so that a link from another page can choose them too.
class MarkedText {
  constructor(article) {
    this.paragraphs = [...article.children];
    // Offsets count code points, as Python does.
    this.lines = this.paragraphs.map((paragraph) => [...paragraph.textContent]);
    this.output = element("output");
    this.about = element("a", { hidden: "" }, say("aboutKeyword"));
    this.next = element("button", {}, `${say("next")} ↓`);
    this.bar = element("div", { class: "marker", lang: LANG, hidden: "" }, this.output, this.about, this.next);
    article.prepend(this.bar);
    this.next.addEventListener("click", () => this.visit(this.current + 1));
    addEventListener("hashchange", () => this.choose());
    document.querySelector(".extractors").addEventListener("click", ({ target }) => {
      if (target.hash === location.hash) this.choose();
    });
  }

  choose() {
    const [at, forms] = [fromFragment("at"), fromFragment("forms")];
    if (at === null && forms === null && location.hash) return;
    const links = [...document.querySelectorAll(".extractors a")];
    const chosen = links.filter((link) => (at ? link.dataset.at === at : link.hash === location.hash));
    links.forEach((link) => (link.ariaCurrent = chosen.includes(link) ? "true" : null));
    const page = chosen[0]?.dataset.about;
    Object.assign(this.about, { hidden: !page, href: page ?? "" });
    this.mark(forms ? this.spansOfForms(forms.split("\t")) : MarkedText.spansAt(at ?? ""));
    this.bar.hidden = !(this.marks.length || chosen.length);
    this.next.hidden = !this.marks.length;
    this.output.value = `${chosen[0]?.textContent}: ${say("onlyInTitle")}`;
    if (this.marks.length) this.visit(0).focus({ preventScroll: true });
  }

  // Pairs of a start's distance from the start before it, and a length.
  static spansAt(text) {
    let start = 0;
    return Array.from(text.matchAll(/(\d+)\.(\d+)/g), ([, step, length]) => [(start += +step), start + +length]);
  }

  // For a word that was looked up: its spellings, wherever they stand alone.
  spansOfForms(forms) {
    const text = this.lines.map((line) => line.join("")).join("\n");
    const choices = forms.sort((a, b) => b.length - a.length).map((form) => form.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    const letter = /\p{Script=Han}/u.test(forms[0]) ? "[^\\s\\S]" : "[^\\P{L}\\p{Script=Han}]";
    // A hyphen makes one word of letters, but leaves "MP3" a word in "MP3-Player".
    const hyphen = /\d/.test(forms[0]) ? "" : "-?";
    const pattern = new RegExp(`(?<!${letter}${hyphen}|\\d(?=\\d))(?:${choices.join("|")})(?!${hyphen}${letter}|(?<=\\d)\\d)`, "gu");
    let [done, start] = [0, 0];
    return Array.from(text.matchAll(pattern), (match) => {
      start += [...text.slice(done, match.index)].length;
      done = match.index;
      return [start, start + [...match[0]].length];
    });
  }

  mark(spans) {
    let lineStart = 0;
    spans.reverse();
    this.marks = [];
    this.lines.forEach((line, number) => {
      const paragraph = this.paragraphs[number];
      let done = 0;
      paragraph.replaceChildren();
      while (spans.at(-1)?.[0] < lineStart + line.length) {
        const [start, end] = spans.pop().map((offset) => Math.max(done, offset - lineStart));
        this.marks.push(element("mark", { tabindex: -1 }, line.slice(start, end).join("")));
        paragraph.append(line.slice(done, start).join(""), this.marks.at(-1));
        done = end;
      }
      paragraph.append(line.slice(done).join(""));
      lineStart += line.length + 1;
    });
  }

  visit(number) {
    this.current = number % this.marks.length;
    const mark = this.marks[this.current];
    this.marks.forEach((other) => other.classList.toggle("current", other === mark));
    mark.scrollIntoView({ block: "nearest" });
    this.output.value = `${mark.textContent}: ${say("share", { shown: this.current + 1, all: this.marks.length })}`;
    return mark;
  }
}

// Keywords lead to the page, and the page to its first links.
class PageGraph {
  static BOX = { width: 232, height: 38, column: 268, row: 44, letters: 32 };
  static BRANCHES = 10;

  constructor(page, terms, targets, total) {
    const { BRANCHES } = PageGraph;
    const node = (role, { id, label, url }) => ({ role, id, url, lines: [label, PageGraph.address(url)].filter(Boolean) });
    this.terms = terms.slice(0, BRANCHES).map((term) => ({ role: "term", lines: [term] }));
    this.page = node("seed", { ...page, id: null });
    this.targets = targets.slice(0, BRANCHES).map((target) => node("page", target));
    if (total > BRANCHES) this.targets.push({ role: "more", lines: [`+ ${total - BRANCHES}`] });
    this.edges = [...this.terms.map((term) => [term, this.page]), ...this.targets.map((target) => [this.page, target])];
  }

  // A long address keeps its site and its end.
  static address(url) {
    const { letters } = PageGraph.BOX;
    const text = readable(url).replace(/^https?:\/\/(www\.)?/, "");
    const site = text.split("/")[0].slice(0, letters / 2);
    return text.length > letters ? `${site}…${text.slice(site.length + 1 - letters)}` : text;
  }

  // A Chinese character takes the room of two letters.
  static fitted(line) {
    let width = 0;
    const kept = [...line].filter((sign) => (width += sign >= "\u2e80" ? 2 : 1) <= PageGraph.BOX.letters);
    return width > PageGraph.BOX.letters ? `${kept.slice(0, -1).join("").trimEnd()}…` : line;
  }

  svg() {
    const { width, height, column, row } = PageGraph.BOX;
    const columns = [this.terms, [this.page], this.targets].filter((nodes) => nodes.length);
    const rows = Math.max(...columns.map((nodes) => nodes.length));
    columns.forEach((nodes, x) =>
      nodes.forEach((node, y) => Object.assign(node, { x: x * column, y: (y + (rows - nodes.length) / 2) * row })),
    );
    const curves = this.edges.map(([tail, head]) => {
      const [middle, from, to] = [(tail.x + width + head.x) / 2, tail.y + height / 2, head.y + height / 2];
      return `M${tail.x + width} ${from}C${middle} ${from} ${middle} ${to} ${head.x} ${to}`;
    });
    const right = (columns.length - 1) * column + width;
    const frame = { viewBox: `-2 -2 ${right + 4} ${rows * row}`, style: `max-width:${right}px;min-width:${right * 0.8}px` };
    return element("svg:svg", frame, element("svg:path", { d: curves.join("") }), columns.flat().map(PageGraph.box));
  }

  static box({ role, id, lines, x, y }) {
    const { width, height } = PageGraph.BOX;
    const place = (n) => ({ x: width / 2, y: height / 2 + 4 + 14 * n - 7 * (lines.length - 1) });
    const texts = lines.map((line, n) => element("svg:text", place(n), PageGraph.fitted(line)));
    const box = element("svg:g", { class: role, transform: `translate(${x} ${y})` }, element("svg:rect", { width, height }), texts);
    return id ? element("svg:a", { href: `d-${id}.html` }, box) : box;
  }

  dot() {
    const shapes = { seed: "house", page: "box", term: "ellipse", more: "plaintext" };
    const escaped = (text) => text.replace(/\p{Cc}/gu, " ").replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;");
    const nodes = [this.page, ...this.terms, ...this.targets];
    const statements = nodes.map(({ role, lines, url }, n) => {
      const label = lines.map(PageGraph.fitted).map(escaped).join("\\n");
      return `n${n} [label="${label}", shape=${shapes[role]}${url ? `, tooltip="${escaped(url)}"` : ""}];`;
    });
    const edges = this.edges.map((ends) => `${ends.map((node) => `n${nodes.indexOf(node)}`).join(" -> ")};`);
    return ["digraph keywd {", "rankdir=LR;", ...statements, ...edges, "}\n"].join("\n");
  }
}

function addKeywordFigures(section, df, scores) {
  const hint = element("p", { class: "hint" }, say("keywordsHint"), " ");
  if (section.querySelector(".alone")) hint.append(element("span", { class: "alone" }, say("alone")));
  section.querySelector("h2").after(hint);
  for (const row of section.querySelectorAll("thead tr")) row.append(element("th", {}, "df"), element("th", {}, say("score")));
  let at = 0;
  for (const body of section.querySelectorAll("tbody")) {
    const decimals = scores.slice(at, at + body.rows.length).every(Number.isInteger) ? 0 : 2;
    for (const row of body.rows) {
      row.append(element("td", {}, number(df[at])), element("td", {}, number(scores[at++], decimals)));
    }
  }
}

function addFacts(page, size, groups) {
  const facts = document.querySelector(".facts");
  const add = (label, value) => facts.append(element("div", {}, element("dt", {}, label), element("dd", {}, value)));
  add("PageRank", pagerank(page.pagerank, size));
  for (const [kind, name, href] of groups.filter(([kind]) => kind !== "name")) {
    const link = element("a", { href }, name);
    const stated = [...facts.querySelectorAll("dt")].find((label) => label.textContent === say(kind));
    if (stated?.nextElementSibling.textContent === name) stated.nextElementSibling.replaceChildren(link);
    else if (!stated) add(say(kind), link);
  }
}

// A long list loads its pages only once it is opened.
function linkList(name, numbers, total) {
  const list = element("ul", { class: "entries" });
  const rest = total > numbers.length ? [element("p", { class: "hint" }, say("more", { n: total - numbers.length }))] : [];
  const summary = element("summary", {}, element("h2", {}, say(name, { n: total })));
  const details = element("details", { class: "card", id: name }, summary, list, rest);
  const fill = async () => list.append(...(await loadPages(numbers)).map((page) => element("li", {}, pageLink(page))));
  details.addEventListener("toggle", fill, { once: true });
  details.open = total <= 8;
  return details;
}

async function similarPages(similar) {
  const pages = await loadPages(similar.map(([page]) => page));
  const cosine = (n) => element("td", { class: "number" }, number(similar[n][1] / 100, 0, "percent"));
  const rows = pages.map((page, n) => element("tr", {}, element("td", {}, pageLink(page)), cosine(n)));
  const table = element("table", {}, element("tbody", {}, rows));
  return element("section", { class: "card", id: "similar" }, element("h2", {}, say("similar")), table);
}

function addGraph(id, graph) {
  const source = URL.createObjectURL(new Blob([graph.dot()], { type: "text/vnd.graphviz" }));
  const download = element("a", { href: source, download: `d-${id}.dot` }, "DOT ↓");
  const heading = element("header", { class: "heading" }, element("h2", {}, say("graph")), download);
  const drawing = element("div", { class: "graph", tabindex: 0, role: "group", "aria-label": say("graph") }, graph.svg());
  document.querySelector("main").append(element("section", { class: "card" }, heading, drawing));
  tellIfCutOff(drawing);
}

async function completeDocument(section) {
  const text = new MarkedText(document.querySelector("article"));
  const id = section.dataset.page;
  const { size, keywords, groups, pages } = await load(`figures-${id[0]}`);
  const [own, df, scores, leading, similar, incoming, outgoing, total, memberships] = pages[id];
  const [page, ...targets] = await loadPages([own, ...outgoing.slice(0, PageGraph.BRANCHES)]);
  const links = [...section.querySelectorAll("td a")];
  leading.forEach(([row, keyword]) => (links[row].dataset.about = keywords[keyword]));
  addKeywordFigures(section, df, scores);
  addFacts(page, size, memberships.map((group) => groups[group]));
  const aside = document.querySelector("aside");
  if (similar.length) aside.prepend(await similarPages(similar));
  aside.append(linkList("incoming", incoming, page.incoming), linkList("outgoing", outgoing, total));
  const terms = Array.from(section.querySelector("table").querySelectorAll("td a"), (link) => link.textContent);
  addGraph(id, new PageGraph(page, terms, targets, total));
  text.choose();
}
