import pytest

from keywd_scrapy import Corpus
from keywd_scrapy.questions.advice import advise
from tests.support.audited import about, sound_page
from tests.support.corpora import make_corpus
from tests.support.history import address, path_of


@pytest.fixture
def advice(tmp_path):
    def on(pages, others=6):
        pages = pages | {f"/other-{n}": sound_page(n) for n in range(others)}
        make_corpus(tmp_path, {address(path): html for path, html in pages.items()})
        with Corpus.open(tmp_path) as corpus:
            return advise(corpus)

    return on


def rivals(found):
    return [(r.term, sorted(map(path_of, r.urls))) for r in found.rivalries]


def links(found):
    return sorted((path_of(k.source), path_of(k.target), k.match) for k in found.missing_links)


def test_pages_with_one_subject_compete_unless_each_has_an_angle(advice):
    pages = {
        "/a": about("Wärmepumpe", "a", "3.1. Die Wärmepumpe"),
        "/b": about("Wärmepumpe", "b", "Alles über Wärmepumpen"),
        "/add": about("Ebenenmaske", "add", "Ebenenmaske hinzufügen", "So können Sie hinzufügen."),
        "/delete": about("Ebenenmaske", "del", "Ebenenmaske löschen", "So können Sie löschen."),
        "/2024": about("Stadtlauf", "2024", "Stadtlauf 2024"),
        "/2025": about("Stadtlauf", "2025", "Stadtlauf 2025"),
        "/quake": about("Erdbeben", "quake", "Dutzende Tote bei Erdbeben", "Dutzende Tote."),
        "/flood": about("Hochwasser", "flood", "Dutzende Tote bei Hochwasser", "Dutzende Tote."),
    }
    ((term, urls),) = rivals(advice(pages))
    assert (term.rstrip("n"), urls) == ("Wärmepumpe", ["/a", "/b"])


@pytest.mark.parametrize(
    ("subject", "titles", "asides"),
    [
        ("Heizung", ("Ratgeber Heizung", "Was Sie über die Heizung wissen müssen"), ("", "")),
        (
            "Dämmung im Altbau",
            ("Dämmung im Altbau", "Altbau: Tipps zur Dämmung"),
            ("Der Altbau.", "Die Dämmung."),
        ),
    ],
)
def test_two_articles_on_one_subject_compete(advice, subject, titles, asides):
    pages = {f"/{n}": about(subject, f"r{n}", titles[n], asides[n]) for n in range(2)}
    assert [urls for _, urls in rivals(advice(pages))] == [["/0", "/1"]]


def test_pages_that_refer_to_each_other_or_form_a_series_do_not_compete(advice):
    pages = {
        "/a": about(
            "Wärmepumpe", "a", "Die Wärmepumpe", 'Mehr steht <a href="/b">im Ratgeber</a> dazu.'
        ),
        "/b": about("Wärmepumpe", "b", "Alles zur Wärmepumpe"),
        "/calc/x": about("Silbentrennung", "x", "Die Silbentrennung"),
        "/writer/y": about("Silbentrennung", "y", "Zur Silbentrennung"),
    }
    assert [term for term, _ in rivals(advice(pages))] == ["Silbentrennung"]
    series = {f"/{n}": about("Fußnote", f"note{n}", "Zur Fußnote") for n in range(5)}
    assert "Fußnote" not in dict(rivals(advice(series)))


def test_a_stop_word_makes_no_pages_alike_though_a_rare_word_has_its_key(advice):
    pages = {f"/{n}": sound_page(n, "Ein " * 20 + n, title="Optionen") for n in "ab"}
    assert rivals(advice(pages | {"/c": sound_page("c", "Das eint uns alle.")})) == []


def test_a_link_comes_with_its_sentence(advice):
    text = "Das ist neu. Der Rat will die kommunale Wärmeplanung bis zum 3. Mai beschließen! Gut."
    found = advice({"/plan": about("Kommunale Wärmeplanung", "p"), "/a": sound_page("a", text)})
    assert [link[2:] for link in found.missing_links] == [
        (
            "Kommunale Wärmeplanung",
            1,
            "Der Rat will die ",
            "kommunale Wärmeplanung",
            " bis zum 3. Mai beschließen!",
        )
    ]


def test_an_everyday_word_and_another_form_are_no_reason_for_a_link(advice):
    pages = {
        "/eyes": about("Augen", "eyes", "Rote Augen entfernen"),
        "/sort": about("Daten sortieren", "sort"),
        "/a": sound_page("a", "Ihre Augen sehen, dass der Dienst unter Windows läuft."),
        "/b": sound_page("b", "Wählen Sie das Feld, nach dem Sie die Daten sortiert haben."),
        "/c": sound_page("c", "Wählen Sie dazu im Menü Extras → Daten sortieren aus."),
    }
    assert links(advice(pages)) == [("/c", "/sort", "Daten sortieren")]


def test_no_link_is_advised_that_exists_or_has_no_place_or_crosses_sites(advice):
    said = "Auch Mieter in {} dürfen ein Balkonkraftwerk betreiben."
    pages = {
        "/solar": about("Balkonkraftwerk", "solar"),
        "/linked": sound_page("linked", said.format("Ulm"), links=["/solar"]),
        "/heading": sound_page("heading", "Balkonkraftwerk", said.format("Hof")),
        "/stock-1": sound_page("stock-1", said.format("Bonn")),
        "/stock-2": sound_page("stock-2", said.format("Bonn")),
        "https://b.test/": sound_page("abroad", said.format("Wien")),
        "/wanted": sound_page("wanted", said.format("Kiel")),
    }
    assert links(advice(pages)) == [("/wanted", "/solar", "Balkonkraftwerk")]


def test_a_name_in_two_titles_is_ambiguous_and_a_page_gets_three_links_at_most(advice):
    said = "Auch im Haus {} stehen ein Balkonkraftwerk und ein Stromspeicher bereit."
    pages = {f"/{n}": sound_page(f"m{n}", said.format(n)) for n in range(5)}
    pages |= {"/solar": about("Balkonkraftwerk", "solar"), "/store": about("Stromspeicher", "s")}
    pages["/rent"] = sound_page("rent", title="Stromspeicher mieten")
    assert [target for _, target, _ in links(advice(pages))] == ["/solar"] * 3


@pytest.mark.parametrize(
    ("lang", "title", "filler", "sentence"),
    [
        (
            "en",
            "Heat Pump Grants",
            "The heat pump grants are for you and for house {}. ",
            "They say that heat pump grants have been cut this year.",
        ),
        (
            "fr",
            "La géothermie",
            "La géothermie est une chance pour nous et pour la ville {}. ",
            "Elle est chauffée avec la géothermie depuis cette année.",
        ),
        (
            "zh",
            "光伏补贴",
            "光伏补贴是给第{}个家庭的一笔钱。",
            "今年我们这里的光伏补贴已经发给了大家。",
        ),
    ],
)
def test_links_are_advised_in_other_languages(advice, lang, title, filler, sentence):
    target = sound_page("t", title=title, text="".join(map(filler.format, range(6))), lang=lang)
    source = sound_page("s", title="2025", text=sentence, lang=lang)
    found = advice({"/target": target, "/source": source})
    assert [link.sentence for link in found.missing_links] == [sentence]
