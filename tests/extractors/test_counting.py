from math import log

from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.extractors.tf import TermFrequency
from keywd_scrapy.extractors.tfidf import TfIdf
from tests.support.keywords import document, keywords

PAGE = document("Der Zaun, das Dach und das Haus, die Häuser mit Garten, Gärten, Gärten", lang="de")
OTHERS = [document("Der Garten und das Dach", lang="de"), document("Ein Garten", lang="de")]


def test_tf_counts_and_ties_go_to_the_earlier_term():
    assert keywords(TermFrequency(), PAGE, OTHERS, 3) == [("Garten", 3), ("Haus", 2), ("Zaun", 1)]


def test_tfidf_is_count_times_ln_n_over_df():
    expected = [("Haus", 2 * log(3)), ("Zaun", log(3)), ("Dach", log(3 / 2)), ("Garten", 0)]
    assert keywords(TfIdf(), PAGE, OTHERS) == expected


def test_tfidf_of_a_lone_page_follows_the_counts():
    assert keywords(TfIdf(), PAGE) == [("Garten", 0), ("Haus", 0), ("Zaun", 0), ("Dach", 0)]


def test_a_page_without_terms_has_no_keywords():
    assert keywords(TermFrequency(), document("")) == keywords(TfIdf(), document("und")) == []


class Subclass(TermFrequency):
    name = "subclass"


def test_only_a_users_extractor_needs_the_texts():
    own = ["keywd_scrapy.extractors.tf.TermFrequency", "keywd_scrapy.extractors.tfidf.TfIdf"]
    assert not Extractors(own, 3).need_texts
    assert Extractors([*own, f"{__name__}.Subclass"], 3).need_texts
