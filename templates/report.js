// What the report's pages share: words, numbers, elements, and the data in the other scripts.
"use strict";

const WORDS = {{ {
  "share": _("{shown} of {all}"),
  "more": _("… and {n} more"),
  "showMore": _("Show more"),
  "front": _("section front"),
  "paywall": _("paywall stub"),
  "site": _("Site"),
  "section": _("Section"),
  "topic": _("Topic"),
  "score": _("score"),
  "keywordsHint": _("Choose a keyword to mark it in the text. tf counts it in this text (0: only in the title), df counts the texts that hold it."),
  "alone": _("Found by one extractor only"),
  "onlyInTitle": _("only in the title"),
  "aboutKeyword": _("About this keyword"),
  "next": _("Next"),
  "similar": _("Similar pages"),
  "incoming": _("{n} incoming link|{n} incoming links"),
  "outgoing": _("{n} outgoing link|{n} outgoing links"),
  "graph": _("Keywords and links"),
  "scroll": _("Scroll sideways to see the whole graph."),
  "byCrawl": _("Occurrences by crawl"),
  "lookUp": _("Look it up in all texts"),
  "standsIn": _("“{word}” stands in {n} text|“{word}” stands in {n} texts"),
  "allStandIn": _("{n} text has all these words|{n} texts have all these words"),
  "alsoIn": _("and {n} more title or front|and {n} more titles or fronts"),
  "onlyIn": _("“{word}” stands in {n} title or front|“{word}” stands in {n} titles or fronts"),
  "nowhere": _("No text has “{word}”. Stop words cannot be looked up."),
  "longer": _("Longer words"),
  "missing": _("A file of the report is missing. Run “keywd report”."),
} | tojson }};
const ROWS_PER_SCRIPT = {{ rows_per_script }};
const ROWS_AT_ONCE = 200;
const BASE = document.currentScript.getAttribute("src").replace("report.js", "");
const LANG = document.documentElement.lang;

// Words and numbers

function number(value, decimals = 0, style = "decimal") {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString(LANG, { style, ...digits });
}

function pagerank(share, size) {
  return number(share, 1 + (size > 50) + (size > 1000), "percent");
}

function day(iso) {
  if (iso.length < 7) return iso;
  const parts = iso.length > 7 ? { dateStyle: "medium" } : { month: "long", year: "numeric" };
  return new Date(iso).toLocaleDateString(LANG, { timeZone: "UTC", ...parts });
}

function say(name, values = {}) {
  const words = WORDS[name].split("|").at(values.n === 1 ? 0 : -1);
  const spelled = (value) => (typeof value === "number" ? number(value) : value);
  return words.replace(/\{(\w+)\}/g, (_, blank) => spelled(values[blank]));
}

// "München", "muenchen" and "Munchen" are the same to a filter.
function fold(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.replaceAll("ß", "ss").replace(/([aou])e/g, "$1");
}

function readable(url) {
  try {
    return decodeURI(url);
  } catch {
    return url;
  }
}

// Elements. Whatever is given as a child stays text.

function element(tag, attributes = {}, ...children) {
  const namespace = tag.startsWith("svg:") ? "2000/svg" : "1999/xhtml";
  const made = document.createElementNS(`http://www.w3.org/${namespace}`, tag.replace("svg:", ""));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat(2)) made.append(child);
  return made;
}

function pageLink(page, hash = "") {
  if (!page.id) {
    const address = readable(page.url);
    return /^https?:\/\//i.test(page.url) ? [element("a", { href: page.url, rel: "noreferrer" }, address)] : [address];
  }
  const link = element("a", { href: `${BASE}d-${page.id}.html${hash}` }, page.label);
  return page.kind ? [link, " ", element("span", { class: "badge" }, WORDS[page.kind])] : [link];
}

function fragment(values) {
  return `#${new URLSearchParams(values)}`;
}

function fromFragment(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name);
}

// Data. keywd_scrapy/report/scripts.py writes it.

const reportData = {};
const loading = {};

function load(name) {
  return (loading[name] ??= new Promise((resolve) => {
    const script = element("script", { src: `${BASE}${name}.js` });
    script.onload = () => resolve(reportData[name]);
    script.onerror = () => document.querySelector("main").prepend(element("p", { class: "notice" }, say("missing")));
    document.head.append(script);
  }));
}

// The pages, or addresses outside the corpus, that have these numbers.
async function loadPages(numbers) {
  const script = (n) => `pages-${Math.floor(n / ROWS_PER_SCRIPT)}`;
  await Promise.all([...new Set(numbers.map(script))].map(load));
  return numbers.map((n) => {
    const row = reportData[script(n)][n % ROWS_PER_SCRIPT];
    if (typeof row === "string") return { url: row };
    const [id, label, url, keywords, lang, kind, published, byline, title, incoming, rank] = row;
    return { id, label, url, keywords, lang, kind, published, byline, title, incoming, pagerank: rank };
  });
}

// Every page

// A link to something that is folded away opens it.
function openTarget() {
  const details = document.getElementById(location.hash.slice(1))?.closest("details");
  if (details && !details.open) {
    details.open = true;
    details.scrollIntoView();
  }
}

function tellIfCutOff(graph) {
  const hint = element("p", { class: "hint cut-off" }, `↔ ${say("scroll")}`);
  graph.before(hint);
  const update = () => (hint.hidden = graph.scrollWidth <= graph.clientWidth);
  addEventListener("resize", update);
  update();
}

// A keyword's occurrences after each crawl. They change with every crawl, and its page need not.
async function addCrawls(aside) {
  const points = (await load("crawls"))[aside.dataset.keyword];
  if (!points) return;
  const moment = (time) => new Date(1000 * time).toLocaleString(LANG, { dateStyle: "medium", timeStyle: "short" });
  const top = Math.max(1, ...points.map(([, count]) => count));
  const corners = points.map(([, count], n) => `${(280 * n) / (points.length - 1)},${60 - (60 * count) / top}`);
  const line = element("svg:svg", { class: "trend", viewBox: "-2 -2 284 64", "aria-hidden": true }, element("svg:polyline", { points: corners.join(" ") }));
  const row = ([time, count]) => element("tr", {}, element("td", {}, moment(time)), element("td", { class: "number" }, number(count)));
  const table = element("table", {}, element("tbody", {}, points.map(row)));
  aside.prepend(element("section", { class: "card", id: "crawls" }, element("h2", {}, say("byCrawl")), line, table));
}

{% include "tables.js" %}

{% include "lookup.js" %}

{% include "document.js" %}


for (const link of document.querySelectorAll("a[data-at]")) {
  const own = link.hasAttribute("href") ? {} : { keyword: link.textContent };
  link.href = (link.getAttribute("href") ?? "") + fragment({ ...own, at: link.dataset.at });
}
for (const link of document.querySelectorAll("a[data-word]")) {
  link.hash = fragment({ word: link.dataset.word || link.textContent });
}
addEventListener("hashchange", openTarget);
openTarget();
document.querySelectorAll(".graph").forEach(tellIfCutOff);
document.querySelectorAll(".sortable:not(#words)").forEach((section) => new Table(section).start());
document.querySelectorAll("#words").forEach((section) => new WordTable(section).start());
document.querySelectorAll("[data-size]").forEach((section) => new PageTable(section).start());
document.querySelectorAll("[data-keyword]").forEach(addCrawls);
document.querySelectorAll("[data-page]").forEach(completeDocument);
