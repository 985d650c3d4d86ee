from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.keyphrases.scoring import SHORTLIST
from keywd_scrapy.keyphrases.shortlist import unpack
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.sentences import breaks
from keywd_scrapy.lang.tokens import tokenize
from tests.support.corpora import prose
from tests.support.keywords import document

PIECES = [
    *" \n-.,/'|&+@_",
    " ",
    " ",
    "Haus",
    "grüne",
    "der",
    "of",
    "l",
    "US",
    "19",
    "软件",
    "的",
    "St",
]
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=40).map("".join)).map(
    lambda text: "\n".join(map(clean, text.splitlines()))
)


def test_terms_count_the_text_and_not_the_title():
    page = document("Die Häuser und das Haus. Moody's Garten.", title="Haus am Meer", lang="de")
    assert page.terms == {"Haus": 2, "Moody": 1, "Garten": 1}
    assert page.tf("HÄUSERN") == 2


def test_a_long_page_keeps_a_short_list():
    assert len(list(unpack(document(prose(1, 200)).analysis.candidates))) == SHORTLIST


@given(TEXTS, TEXTS, st.sampled_from([None, "de", "en", "fr", "zh", "es"]))
def test_an_analysis_agrees_with_the_tokens_and_quotes_the_page(title, text, lang):
    page = document(text, clean(title), lang)
    tokens = language(page.lang).tokens(text)
    assert page.analysis.counts == Counter(token.key for token in tokens if not token.stop)
    assert all(form in text for form in page.terms)
    for _, spelling, _ in unpack(page.analysis.candidates):
        assert spelling in page.title or spelling in text


@given(TEXTS, TEXTS, st.sampled_from(["de", "en"]))
def test_a_batch_ends_sentences_where_a_single_text_does(title, text, lang):
    tokens = tokenize(title, f"Dr. A. am 3. Mai. {text}", lang)
    marks = breaks(tokens.title, lang) + breaks(tokens.text, lang)
    assert Batch([tokens, tokens]).breaks.tobytes().decode() == 2 * marks
