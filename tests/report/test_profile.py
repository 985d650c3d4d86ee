from tests.support.corpora import html_page, make_corpus, prose
from tests.support.reports import profile_of

SITE = "https://a.test/"


def about(subject, seed, *more, links=()):
    lead = f"Die {subject} kommt. Wir erklären die {subject}, denn die {subject} betrifft alle."
    return html_page(f"Was die {subject} bringt", lead, prose(seed, 4), *more, links=links)


def parts(found):
    return {part.name: (len(part.cards), part.topics[0].term) for part in found}


def test_sections_are_the_folders_below_the_common_one(tmp_path):
    pages = {f"{SITE}de/2024/geld/{n}": about("Inflation", n) for n in range(3)}
    pages |= {f"{SITE}de/2025/sport/{n}": about("Regatta", n) for n in range(3, 5)}
    pages[f"{SITE}de/2025/sport/"] = html_page("Sport", prose(9))
    profile = profile_of(make_corpus(tmp_path, pages))
    assert parts(profile.sections) == {"geld/": (3, "Inflation"), "Sport": (3, "Regatta")}
    assert not profile.sites


def test_a_site_without_folders_has_the_sections_that_its_links_show(tmp_path):
    pages = {}
    for chapter in ("Inflation", "Regatta", "Oper"):
        names = [f"{chapter}{n}" for n in range(4)]
        pages[SITE + chapter] = html_page(chapter, prose(chapter), links=["index", *names])
        pages |= {SITE + n: about(chapter, n, links=["index", chapter]) for n in names}
    pages[SITE + "index"] = html_page("Inhalt", prose(0), links=list(pages))
    sections = profile_of(make_corpus(tmp_path, pages)).sections
    assert parts(sections) == {name: (5, name) for name in ("Inflation", "Regatta", "Oper")}


def test_each_site_shows_what_the_others_lack(tmp_path):
    pages = {f"https://a.test/{n}": about("Inflation", n) for n in range(3)}
    pages |= {f"https://b.test/{n}": about("Regatta", n) for n in range(3, 5)}
    profile = profile_of(make_corpus(tmp_path, pages))
    assert parts(profile.sites) == {"a.test": (3, "Inflation"), "b.test": (2, "Regatta")}
    assert [topic.term for topic in profile.highlights(2)] == ["Inflation", "Regatta"]


def test_advice_names_rivals_and_only_the_mention_that_lacks_a_link(tmp_path):
    mention = "Auch die Grundsteuer steigt, und mit der Grundsteuer steigt der {}."
    pages = {
        f"{SITE}steuer": about("Grundsteuer", 1, links=["oper"]),
        f"{SITE}oper": about("Oper", 2, mention.format("Eintritt"), links=["regatta1"]),
        f"{SITE}regatta1": about("Regatta", 3, mention.format("Beitrag"), links=["steuer"]),
        f"{SITE}regatta2": about("Regatta", 4, links=["oper"]),
        "https://b.test/": about("Regatta", 5, mention.format("Ärger"), links=[f"{SITE}oper"]),
    }
    profile = profile_of(make_corpus(tmp_path, pages))
    rivals = [(found.term, {card.url for card in found.cards}) for found in profile.rivalries]
    assert rivals == [("Regatta", {f"{SITE}regatta1", f"{SITE}regatta2"})]
    links = [(link.source.url, link.target.url) for link in profile.missing_links]
    assert links == [(f"{SITE}oper", f"{SITE}steuer")]


def test_keywords_occur_with_those_that_share_their_paragraphs(tmp_path):
    pages = {
        f"{SITE}1": about("Regatta", 1, "Zur Regatta spielt die Oper."),
        f"{SITE}2": about("Oper", 2, "Von der Inflation ist hier nur am Rand die Rede."),
        f"{SITE}3": about("Inflation", 3),
    }
    profile = profile_of(make_corpus(tmp_path, pages))
    opera = next(topic for topic in profile.leading.values() if topic.term == "Oper")
    neighbours = [topic.term for topic in profile.neighbours(opera)]
    assert "Regatta" in neighbours
    assert "Inflation" not in neighbours
    assert [card.url for card in profile.places[opera]] == [f"{SITE}2", f"{SITE}1"]
