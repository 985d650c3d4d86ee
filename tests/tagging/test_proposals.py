import random

import numpy as np
import pytest

from keywd_scrapy import Corpus, KeywdError, keywords, tags
from keywd_scrapy.lang.stopwords import use_stop_lists
from keywd_scrapy.tagging import learning
from keywd_scrapy.tagging.learning import learn
from keywd_scrapy.tagging.proposals import Adviser
from keywd_scrapy.tagging.regression import chances, fitted
from tests.support.articles import corpus_of, write_articles
from tests.support.tagged import TAGS, posts, untagged, write_blog
from tests.support.topics import article, set_up_project

SPACE = article("space", 99)[1]


@pytest.fixture(scope="module")
def blog(tmp_path_factory):
    folder = write_blog(tmp_path_factory.mktemp("blog"), untagged("garden"), untagged("money"))
    with Corpus.open(folder) as corpus:
        yield corpus


@pytest.fixture
def own_list(tmp_path, monkeypatch):
    """Saves a `res/tags.txt` in the working folder."""
    monkeypatch.chdir(tmp_path)
    yield lambda text: set_up_project(tmp_path, tags=text)
    use_stop_lists({})


def names(proposals):
    return [proposal.tag for proposal in proposals]


@pytest.mark.parametrize("subject", TAGS)
def test_a_tag_is_proposed_that_the_text_does_not_name(blog, subject):
    title, text = article(subject, 99)
    (proposal,) = tags(blog, text, title)
    assert (proposal.tag, proposal.new, proposal.words) == (TAGS[subject], False, ())
    assert proposal.score > 0.5
    assert proposal.similar and all(f"/{subject}/" in other.url for other in proposal.similar)


def test_a_tag_that_follows_a_word_is_explained_by_it(blog):
    found = tags(blog, f"Hamburgs Rakete startet in Hamburg. {SPACE}")
    assert {p.tag: p.words for p in found} == {"Weltraum": (), "Hamburg": ("Hamburgs", "Hamburg")}


def test_a_limit_gives_less_likely_tags_too(blog):
    assert len(tags(blog, SPACE, limit=2)) == 2
    with pytest.raises(KeywdError, match="limit"):
        tags(blog, SPACE, limit=0)


def test_several_texts_get_a_list_each_as_each_does_alone(blog):
    texts = [SPACE, None, article("money", 99)[1], "12 34"]
    assert tags(blog, texts) == [tags(blog, text or "") for text in texts]
    assert list(map(names, tags(blog, texts))) == [["Weltraum"], [], ["Finanzen"], []]


def test_without_a_text_it_answers_for_the_untagged_articles(blog):
    found = {url.rpartition("/")[2]: names(own) for url, own in tags(blog).items()}
    assert found == {"garden": ["Grüner Daumen"], "money": ["Finanzen"]}
    assert list(tags(blog.select("url:*/money"))) == ["https://blog.test/new/money"]


def test_a_site_that_keeps_coining_tags_gets_new_ones():
    coined = "Orgel Brücke Hafen Schule Kirche Mühle Brunnen Turm Fähre Brauerei Molkerei Sägewerk"

    def post(word):
        text = f"Die {word} wird saniert. Für die {word} gibt es Geld. Die {word} bleibt offen."
        return {"title": f"{word} wird saniert", "text": text, "tags": (word,)}

    with corpus_of(list(map(post, coined.split()))) as corpus:
        draft = post("Sternwarte")
        first = tags(corpus, draft["text"], draft["title"])[0]
    assert (first.tag, first.new) == ("Sternwarte", True)


def test_a_tag_has_the_sites_usual_spelling():
    records = posts(6)
    for record, spelling in zip(records[2::4], ["grüner-daumen", "GRÜNER DAUMEN"], strict=False):
        record["tags"] = (spelling,)
    with corpus_of(records) as corpus:
        assert names(tags(corpus, article("garden", 99)[1])) == ["Grüner Daumen"]


def test_trust_counts_the_newest_quarter(blog):
    trust = Adviser(blog).trust
    assert (trust.articles, trust.tags) == (12, sum(len(post["tags"]) for post in posts()[-12:]))
    assert trust.tags >= trust.found >= 12 and trust.proposed >= trust.found


def test_trust_does_not_see_the_tags_that_it_is_to_find():
    records = posts()
    for n, record in enumerate(records[-12:]):
        record["tags"] = (f"Einmalig {n}",)
    with corpus_of(records) as corpus:
        trust = Adviser(corpus).trust
    assert (trust.tags, trust.found) == (12, 0)


def test_without_tags_or_a_list_they_are_the_keywords():
    with corpus_of([untagged("garden"), untagged("money")]) as corpus:
        found = tags(corpus, SPACE, limit=4)
        assert not Adviser(corpus).knows_tags
    assert [(p.tag, p.score) for p in found] == keywords(SPACE, count=4)
    assert all(proposal.new for proposal in found)


def test_a_list_works_without_a_tagged_article(own_list):
    own_list("\ufeff# Unsere\r\nRadverkehr\r\n\r\nOffene Daten = Open Data; opendata\r\nSchule\r\n")
    text = "Die Stadt zählt Fahrräder. Die Zahlen zum Radverkehr gibt es jetzt als Open Data."
    with corpus_of([untagged("garden")]) as corpus:
        assert sorted(names(tags(corpus, text))) == ["Offene Daten", "Radverkehr"]
        assert names(tags(corpus, "Die Stadt bietet keine offenen Daten an.")) == ["Offene Daten"]
        assert tags(corpus, SPACE, limit=5) == []
        assert "Rakete" in names(tags(corpus, SPACE, limit=5, outside_list=True))


def test_a_list_renames_and_bounds_the_sites_tags(own_list, tmp_path):
    folder, text = write_blog(tmp_path / "blog"), f"Hamburg baut in Hamburg. {SPACE}"
    own_list("Raumfahrt = weltraum\nFinanzen")
    with Corpus.open(folder) as corpus:
        assert [(p.tag, p.new) for p in tags(corpus, text)] == [("Raumfahrt", False)]
        assert set(names(tags(corpus, text, outside_list=True))) == {"Raumfahrt", "Hamburg"}


def test_a_faulty_list_is_named(own_list):
    own_list("Schule\nA = B = C")
    with pytest.raises(KeywdError, match=r"res/tags\.txt, line 2"), corpus_of(["Text"]) as corpus:
        tags(corpus, SPACE)


def test_it_learns_once_and_again_after_a_change(tmp_path, monkeypatch):
    lessons = []
    monkeypatch.setattr(learning, "learn", lambda corpus: lessons.append(1) or learn(corpus))

    def proposed():
        with Corpus.open(tmp_path) as corpus:
            return tags(corpus, SPACE, limit=5)

    write_blog(tmp_path)
    first = proposed()
    assert (proposed(), len(lessons)) == (first, 1)
    (tmp_path / learning.TAGS).write_bytes((tmp_path / learning.TAGS).read_bytes()[:500])
    assert (proposed(), len(lessons)) == (first, 2)
    write_articles(tmp_path, [post | {"tags": ("Kosmos",)} for post in posts()[1::4]])
    assert proposed()[0].tag == "Kosmos"


def test_the_order_of_arrival_does_not_matter():
    records = [post | {"published": None} for post in posts(6)]
    with corpus_of(records) as one, corpus_of(random.Random(1).sample(records, 24)) as other:
        assert tags(one, SPACE, limit=5) == tags(other, SPACE, limit=5)


def test_the_regression_finds_the_weights_that_made_its_data():
    rng, true = np.random.default_rng(1), np.array([1.0, -2.0, 0.5])
    features = rng.normal(size=(20_000, 3))
    truth = 1.0 * (rng.random(20_000) < chances(features, true))
    found = fitted(features, truth, np.ones(20_000), np.array([9.0, 9, -9]), 1e-3)
    assert found == pytest.approx(true, abs=0.1)


def test_a_common_tag_is_no_default_for_a_text_on_something_else():
    with corpus_of([post | {"tags": ("Allgemein",)} for post in posts(3)]) as corpus:
        text = "Die Orgel der Stadtkirche wird restauriert."
        assert "Allgemein" not in names(tags(corpus, text))
        assert "Allgemein" in names(tags(corpus, text, limit=5))
