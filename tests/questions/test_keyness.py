import pytest

from keywd_scrapy import KeywdError, about, series, trends
from keywd_scrapy.questions.compare import compare
from keywd_scrapy.questions.leads import Leads
from keywd_scrapy.read.page import Kind
from tests.support.articles import corpus_of
from tests.support.command import keywd
from tests.support.corpora import prose

OURS = [f"Die Wärmepumpe heizt das Haus. {prose(n, 2)}" for n in range(6)]
OURS += ["Das Trampolin federt. " * 500]
THEIRS = [f"Die Kanzlerin Angela Merkel sah Häuser. {prose(n, 2)}" for n in range(10, 15)]


def site(name, texts):
    return [{"url": f"https://{name}.test/{n}", "text": text} for n, text in enumerate(texts)]


@pytest.fixture(scope="module")
def corpus():
    with corpus_of(site("a", OURS) + site("b", THEIRS)) as opened:
        yield opened


def counts(terms):
    return {row.term: (row.a, row.b) for row in terms if not row.variant_of}


def test_phrases_count_pages_so_that_one_long_page_is_no_difference(corpus):
    found = compare(corpus.select("site:a.test"))
    assert counts(found.only_a) == {"Wärmepumpe": (6, 0)}
    assert counts(found.shared) == {"Haus": (6, 5)}
    assert found.terms[0].log_ratio < 0 < found.only_a[0].log_ratio
    assert compare(corpus.select("site:a.test"), unit="forms").only_a[0].term == "federt"


def test_variants_of_a_phrase_are_marked(corpus):
    only_b = compare(corpus.select("site:a.test")).only_b
    assert sum("Merkel" in term for term in counts(only_b)) <= 1
    assert any("Merkel" in row.term and (row.a, row.b) == (0, 5) for row in only_b)


@pytest.mark.parametrize("unit", ["phrases", "forms"])
def test_two_corpora_compare_as_two_selections_do(corpus, unit):
    expected = compare(corpus.select("site:a.test"), corpus.select("site:b.test"), unit=unit)
    with corpus_of(OURS[::-1]) as ours, corpus_of(THEIRS) as theirs:
        assert compare(ours, theirs, unit=unit).terms == expected.terms


def test_a_phrase_is_one_whether_its_adjective_begins_a_sentence_or_not():
    ours = ["Tiefe Geothermie hilft. Tiefe Geothermie kostet.", "Er lobt die tiefe Geothermie."] * 2
    with corpus_of(site("a", ours) + site("b", THEIRS)) as corpus:
        rows = compare(corpus.select("site:a.test")).terms
        assert [row.a for row in rows if row.term.lower() == "tiefe geothermie"] == [4]
        assert len(corpus.select('"Tiefe Geothermie"')) == 4


def test_the_limit_cuts_the_list_and_nothing_else(corpus):
    a = corpus.select("site:a.test")
    everything, best = compare(a, unit="forms", limit=0), compare(a, unit="forms", limit=5)
    assert best.terms == everything.terms[:5] and best.total == len(everything.terms) > 100
    assert len(compare(a, unit="forms").terms) == 100


def test_a_side_without_pages_is_refused(corpus):
    with pytest.raises(KeywdError, match="A has every page"):
        compare(corpus)
    with pytest.raises(KeywdError, match="no page matches xyzzy"):
        compare(corpus, corpus.select("xyzzy"))


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        (
            "de",
            "Die Deutsche Post und der Grüne Strom des Landes Baden-Württemberg, laut MP3-Test.",
        ),
        ("fr", "Le mot de passe du système d'exploitation protège la mise à jour de l’archive."),
        ("de", "Das Gericht in Den Haag hört den FC St. Pauli und Zeugen aus Tel Aviv."),
        ("en", "The Bank of England raised interest rates, and the US dollar fell."),
        ("zh", "软件包管理系统使用数据库。Debian 系统管理员配置防火墙。"),
    ],
)
def test_every_candidate_is_found_on_its_own_page(lang, text):
    with corpus_of([{"text": f"{text}\n{text}", "lang": lang}]) as corpus:
        leads = Leads(corpus.positions(), corpus.candidates(), 100)
        phrases = leads.on_pages(1)
        counts = leads.matches(phrases).page_counts().tolist()
        found = dict(zip(map(leads.names.__getitem__, phrases), counts, strict=True))
    assert any(" " in phrase for phrase in found)
    assert found == dict.fromkeys(found, 1)


def test_phrases_that_an_alias_merges_count_as_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keywd("init")
    (tmp_path / "res/aliases.txt").write_text("Heizung = Wärmepumpe, Trampolin", encoding="utf-8")
    with corpus_of(site("a", OURS) + site("b", THEIRS)) as corpus:
        assert counts(compare(corpus.select("site:a.test")).only_a) == {"Heizung": (7, 0)}


def test_the_names_of_one_thing_are_one_row():
    ours = [f"Die USA verhandeln. Die USA zahlen. {prose(n, 1)}" for n in range(3)]
    theirs = [f"Ein Besuch in den Vereinigten Staaten. {prose(n, 1)}" for n in range(3, 5)]
    with corpus_of(site("a", ours) + site("b", theirs)) as corpus:
        found = compare(corpus.select("site:a.test"))
    (row,) = (row for row in found.terms if "USA" in (row.term, *row.also))
    assert (row.term, row.a, row.b) == ("USA", 3, 2) and "Vereinigte Staaten" in row.also
    assert not any("Vereinigt" in row.term for row in found.terms)


def test_fronts_count_only_where_there_are_no_articles_or_they_are_asked_for():
    fronts = [{"text": text, "kind": Kind.FRONT, "published": "2024"} for text in THEIRS[:2]]
    dated = [page | {"published": "2024"} for page in site("b", THEIRS[2:])]
    with corpus_of(fronts + dated + site("c", OURS)) as corpus:
        selection, only = corpus.select("Merkel"), corpus.select("Merkel kind:front")
        assert (len(selection), compare(selection).a.pages, compare(only).a.pages) == (5, 3, 2)
        assert series(selection, "Merkel").series["Merkel"][0].pages == trends(selection).pages == 3
        assert max(keyword.pages for keyword in about(selection).keywords) == 3


def test_chinese_characters_inside_another_word_are_no_term():
    ours = [{"text": "电子表格很大。我们使用电子表格。", "lang": "zh", "section": "A"}] * 6
    theirs = [{"title": "子表", "text": "子表很小。我们删除子表。", "lang": "zh"}] * 3
    with corpus_of(ours + theirs) as corpus:
        terms = {row.term for row in compare(corpus.select("section:A")).terms}
    assert "电子表格" in terms and "子表" not in terms
