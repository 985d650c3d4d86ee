import copy
import pickle
import random
import subprocess
import sys

import pytest

from keywd_scrapy import KeywdError, Keyword, keywords
from keywd_scrapy.extractors import texts
from keywd_scrapy.extractors.registry import usual_extractors
from keywd_scrapy.keyphrases.analysis import analyse, analyse_all
from keywd_scrapy.lang.tokens import tokenize
from tests.support.corpora import prose
from tests.support.topics import corpus_of

COUNCIL = "Der Stadtrat hat die Wärmeplanung beschlossen. Die Wärmeplanung beginnt im Mai."
WORDS = [
    "Angela",
    "Merkel",
    "Merkels",
    "der",
    "des",
    "dem",
    "für",
    "von",
    "van",
    "&",
    "Grüne",
    "grünen",
    "Grüner",
    "Strom",
    "libysche",
    "Libyen\nWM-Finale",
    "WM",
    "Fußball-WM",
    "Berliner",
    "Berlin",
    "taz",
    "laut",
    "FC",
    "Köln",
    "Formel",
    "1",
    "W.",
    "EU",
    "Europäische",
    "Union",
    "(EU)",
    "„",
    "“\nthe",
    "interest",
    "rates",
    "of",
    "Bank",
    "le",
    "système",
    "de",
    "fichiers",
    "海洋",
    "浮标",
    "的",
    ".",
    ".",
    ",",
    ":",
    "–",
    "|",
    "\n",
]


class Column(list):
    """What `keywords` needs of a pandas column: it iterates, and has NaN for a gap."""


def test_a_text_gives_keywords_with_their_chances():
    found = keywords(COUNCIL, title="Wärmeplanung beschlossen", count=2)
    assert [keyword.term for keyword in found] == ["Wärmeplanung", "Stadtrat"]
    assert all(type(keyword) is Keyword for keyword in found)
    assert 1 > found[0].score > found[1].score > 0


def test_many_texts_give_a_list_each_also_for_a_missing_one():
    found = keywords(Column([COUNCIL, None, float("nan"), "", 7, COUNCIL]))
    assert found == [keywords(COUNCIL), [], [], [], [], keywords(COUNCIL)]
    assert keywords(iter([COUNCIL]), ["Rathaus"]) == [keywords(COUNCIL, "Rathaus")]
    assert keywords([]) == []


def test_a_text_is_cleaned_as_an_ingest_cleans_it():
    assert keywords(COUNCIL.replace("Wärme", "Wa\u0308r\xadme") + "\r\n\r\n") == keywords(COUNCIL)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": b"Haus"}, "not bytes"),
        ({"text": {"text": "Haus"}}, "not dict"),
        ({"text": [["Haus"]]}, "not list"),
        ({"text": ["Haus"], "title": ["a", "b"]}, "2 titles for 1 texts"),
        ({"text": "Haus", "count": 0}, "at least 1"),
        ({"text": "Haus", "lang": "German"}, "such as de"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(KeywdError, match=cause):
        keywords(**arguments)


@pytest.mark.parametrize("lang", ["de", "en", "fr", "zh", "es", None])
def test_a_text_does_not_depend_on_its_batch(lang, monkeypatch):
    chance = random.Random(1)
    pairs = [
        tuple(
            " ".join(chance.choices(WORDS, k=chance.choice(sizes)))
            for sizes in ([0, 4], [0, 1, 9, 90])
        )
        for _ in range(30)
    ]
    titles, bodies = zip(*pairs, strict=True)
    alone = [keywords(body, title, 20, lang) for title, body in pairs]
    assert keywords(bodies[::-1], titles[::-1], 20, lang) == alone[::-1]
    monkeypatch.setattr(texts, "BATCH_CHARACTERS", 7000)
    assert keywords(bodies, titles, 20, lang) == alone
    tokens = [tokenize(title.replace("\n", ""), body, lang) for title, body in pairs]
    assert analyse_all(tokens) == list(map(analyse, tokens))


def test_a_document_has_the_keywords_of_the_export_and_keeps_them_in_a_copy(tmp_path):
    pages = {f"http://example.org/{n}": ("", f"{COUNCIL} {prose(n)}") for n in range(8)}
    with corpus_of(tmp_path, pages) as corpus:
        document = corpus[0]
        exported = usual_extractors(10).keywords(document, corpus)
        assert exported["phrases"] == keywords(document.text, corpus=corpus)
    assert exported["phrases"] != keywords(document.text)
    for same in (document, copy.deepcopy(document), pickle.loads(pickle.dumps(document))):
        assert same.keywords == exported


def test_one_text_loads_no_training_library_and_no_scrapy():
    script = (
        "import sys, keywd_scrapy; keywd_scrapy.keywords('Der Stadtrat tagt.');"
        "print(*{'scipy', 'spacy', 'sklearn', 'scrapy', 'babel'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
