// Looking up any word in words.js. A line there has the spellings of a word or keyword, and then
// its pages. Those after a space are fronts, or have it in their title alone. A stop word has none.

const FIRST_CODE = 0x23;
const SUGGESTIONS = 12;

class WordIndex {
  constructor(text) {
    this.exact = new Map();
    this.folded = new Map();
    this.stopWords = new Set();
    for (const line of text.split("\n")) {
      const spellings = line.split("\t");
      const [pages, others = ""] = spellings.pop().split(" ");
      const entry = { pages, others, spellings };
      if (!pages && !others) this.stopWords.add(spellings.pop());
      for (const spelling of spellings) {
        this.add(this.exact, spelling, entry);
        this.add(this.folded, fold(spelling), entry);
      }
    }
  }

  add(map, key, entry) {
    if (!map.has(key)) map.set(key, new Set());
    map.get(key).add(entry);
  }

  // As it was typed, else as a noun, else in any case and with any accents.
  entries(word) {
    const noun = word[0].toUpperCase() + word.slice(1).toLowerCase();
    return [...(this.exact.get(word) ?? this.exact.get(noun) ?? this.folded.get(fold(word)) ?? this.holding(word))];
  }

  // Chinese characters are found inside longer words too.
  holding(word) {
    const isChinese = /^\p{Script=Han}+$/u.test(word);
    return isChinese ? [...this.exact].flatMap(([form, found]) => (form.includes(word) ? [...found] : [])) : [];
  }

  // A typed text as words of the index. Chinese, which has no spaces, is cut after the longest word.
  split(text) {
    if (this.entries(text).length) return [text];
    const words = text.split(/[\s"„“”«»,;!?]+/).filter(Boolean);
    const isTerm = (word) => !this.stopWords.has(word.toLowerCase()) || this.exact.has(word);
    if (words.length !== 1 || words[0] !== text) return words.filter(isTerm).flatMap((word) => this.split(word));
    for (let end = text.length - 1; end > 0 && /^\p{Script=Han}/u.test(text); end--) {
      if (this.exact.has(text.slice(0, end))) return [text.slice(0, end), ...this.split(text.slice(end))];
    }
    return [text];
  }

  // The texts that have all the words, the other pages that do, and how they are spelled there.
  find(words) {
    const found = words.map((word) => this.entries(word));
    const having = (...fields) => {
      const lists = found.map((entries) => entries.flatMap((entry) => fields.flatMap((field) => WordIndex.pagesOf(entry[field]))));
      const [first = [], ...rest] = lists.map((list) => new Set(list));
      return new Set([...first].filter((page) => rest.every((set) => set.has(page))));
    };
    const pages = having("pages");
    const others = [...having("pages", "others")].filter((page) => !pages.has(page));
    return { pages: [...pages], others, spellings: found.flat().flatMap((entry) => entry.spellings) };
  }

  longerThan(word) {
    const part = fold(word);
    const holds = (folded) => !folded.includes(" ") && (folded.startsWith(part) || folded.endsWith(part));
    const own = this.entries(word);
    const entries = [...this.folded].flatMap(([key, found]) => (holds(key) ? [...found] : []));
    const others = [...new Set(entries)].filter((entry) => !own.includes(entry));
    others.sort((one, other) => other.pages.length - one.pages.length);
    return others.slice(0, SUGGESTIONS).map((entry) => entry.spellings.find((s) => holds(fold(s))));
  }

  // Each character is the distance from the page before. The surrogates' codes are left out.
  static pagesOf(list) {
    let page = 0;
    return Array.from(list, (character) => {
      const code = character.codePointAt(0);
      return (page += code - FIRST_CODE - (code >= 0xe000 ? 0x800 : 0));
    });
  }
}

// The leading keywords, whose filter also lists the pages that have the typed word.
class WordTable extends Table {
  async start() {
    this.results = element("div", { class: "results" });
    this.section.append(this.results);
    const follow = () => {
      const word = fromFragment("word");
      if (word !== null) this.change({ filter: (this.input.value = word) });
    };
    addEventListener("hashchange", follow);
    await super.start();
    if (!this.rows) follow();
  }

  async describe(shown) {
    const { filter } = this.state;
    const word = filter.normalize().trim().replace(/\s+/g, " ");
    this.section.querySelector(".leading").hidden = !shown;
    const [summary, ...parts] = word ? await this.lookUp(word) : [""];
    if (filter !== this.state.filter) return;
    this.section.querySelector("output").replaceChildren(summary);
    this.results.replaceChildren(...parts);
  }

  async lookUp(word) {
    const index = await (this.index ??= load("words").then((text) => new WordIndex(text)));
    const words = index.split(word);
    const { pages, others, spellings } = index.find(words);
    const byTitle = async (numbers) => (await loadPages(numbers)).sort((one, other) => one.title - other.title);
    const rows = [...(await byTitle(pages)), ...(await byTitle(others))];
    const own = say(words.length > 1 ? "allStandIn" : "standsIn", { word: words.length === 1 ? words[0] : word, n: pages.length });
    const beside = say(pages.length ? "alsoIn" : "onlyIn", { word, n: others.length });
    const summary = rows.length ? [pages.length && own, others.length && beside].filter(Boolean).join(", ") : say("nowhere", { word });
    const marks = fragment({ forms: spellings.join("\t") });
    const item = (page) => element("li", {}, pageLink(page, marks), element("small", {}, page.keywords));
    const list = element("ul", { class: "entries" }, rows.slice(0, this.state.limit).map(item));
    const more = rows.length > this.state.limit ? [this.moreResults()] : [];
    const found = rows.length ? [element("h2", {}, summary), list, ...more] : [];
    return [summary, ...this.suggestions(index.longerThan(word)), ...found];
  }

  moreResults() {
    const button = element("button", { class: "show-more" }, say("showMore"));
    button.addEventListener("click", async () => {
      const { limit } = this.state;
      await this.change({ limit: limit + ROWS_AT_ONCE });
      this.results.querySelector(".entries").children[limit].querySelector("a").focus();
    });
    return button;
  }

  suggestions(words) {
    const chip = (word) => element("li", {}, element("a", { href: fragment({ word }) }, word));
    const chips = element("ul", { class: "chips" }, words.map(chip));
    return words.length ? [element("p", { class: "hint" }, say("longer")), chips] : [];
  }
}
