from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.document import Statistics
from keywd_scrapy.extractors.phrases import Phrases, rank
from keywd_scrapy.keyphrases.shortlist import without_variants
from tests.support.corpora import prose
from tests.support.keywords import document, keywords, phrases

BANK = """Die Europäische Zentralbank hat am Donnerstag den Leitzins gesenkt.
Nach Angaben der Europäischen Zentralbank geht die Inflation zurück.
Für Sparer bedeutet der Leitzins weniger Zinsen, teilte die Europäische Zentralbank mit."""


def kept(lang, *texts):
    ranked = [(0.0, text, text.split()) for text in texts]
    return [spelling for _, spelling, _ in without_variants(ranked, lang)]


def test_a_lone_page_gives_its_subject_once():
    found = phrases(BANK, "Europäische Zentralbank senkt den Leitzins", count=10)
    assert found[:2] == ["Europäische Zentralbank", "Leitzins"]
    assert not any("Zentralbank" in phrase for phrase in found[1:])


def test_each_language_finds_its_phrase():
    english = "The bank has cut its interest rates. Markets wait for the interest rates to fall."
    french = "Le système de fichiers est plein. Il faut vérifier le système de fichiers."
    assert "interest rates" in phrases(english, count=2)
    assert "système de fichiers" in phrases(french, count=2)
    assert "海洋浮标" in phrases("海洋浮标的速度与海洋浮标的位移", count=2)


def test_a_german_adjective_has_its_dictionary_form():
    text = "Der grüne Wasserstoff ist teuer. Sie setzen auf den grünen Wasserstoff."
    assert phrases(text, "Grüner Wasserstoff")[0] == "grüner Wasserstoff"


def test_a_name_on_every_page_of_a_site_is_no_keyword():
    pages = [
        document(f"Hier ist Nordlicht. Mit Nordlicht. Bei Nordlicht. {prose(n)}") for n in range(12)
    ]
    assert keywords(Phrases(), pages[0])[0].term == "Nordlicht"
    assert "Nordlicht" not in dict(keywords(Phrases(), pages[0], pages[1:]))


def test_scores_are_chances_and_fall():
    scores = [keyword.score for keyword in keywords(Phrases(), document(prose(1, 40)), count=30)]
    assert len(scores) == 30
    assert scores == sorted(scores, reverse=True)
    assert scores[0] < 1
    assert scores[-1] > 0


def test_an_empty_page_has_none():
    assert phrases("") == []


def test_a_likely_phrase_may_follow_its_part():
    ranked = [(2.0, "a", ["a"]), (1.0, "a b", ["a", "b"]), (-1.0, "a c", ["a", "c"])]
    assert [spelling for _, spelling, _ in without_variants(ranked, "de")] == ["a", "a b"]


def test_variants():
    assert kept("de", "a b", "b", "a b c", "a-b", "b c") == ["a b", "b c"]
    assert kept("en", "a b", "a c", "a d", "a e") == ["a b", "a c", "a d"]
    assert kept("fr", "a", "a b", "b", "a c") == ["a", "a b"]
    assert kept("zh", "a b", "a", "a b c", "a d") == ["a b", "a", "a b c"]


@given(st.lists(st.tuples(st.floats(-5, 5), st.integers(0, 20))))
def test_ranking_lazily_loses_nothing_and_is_in_order(rows):
    rows.sort(reverse=True)
    corpus = Statistics(20, {str(n): df for n, (_, df) in enumerate(rows)}, "de")
    ranked = list(rank([(row[0], "", [str(n)]) for n, row in enumerate(rows)], corpus))
    assert len({keys[0] for _, _, keys in ranked}) == len(rows)
    assert ranked == sorted(ranked, key=lambda candidate: -candidate[0])
