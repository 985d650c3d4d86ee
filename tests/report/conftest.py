import json
import random
from datetime import date, timedelta

import pytest

from tests.support.command import keywd
from tests.support.corpora import prose

ENGLISH = "KEYWD_REPORT_LANGUAGE=en"
SUBJECTS = [
    ("Regatta Segel Hafen Boot Kapitän Mast Kurs Boje", "Kiel", "place"),
    ("Oper Bühne Tenor Orchester Premiere Arie Chor Regie", "Lena Vogt", "person"),
    ("Hochwasser Deich Pegel Regen Flut Sandsack Ufer Damm", "THW", "organisation"),
]

MARKUP = """<img src=x onerror=alert(1)> "a" 'b' \\N &amp; </script>{{ 1 }}"""


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's corpus folder, with its report in German."""
    folder = tmp_path_factory.mktemp("demo")
    keywd("crawl", "demo", "--corpus", folder)
    return folder


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def odd(tmp_path_factory):
    """A corpus folder with odd titles, ids, links and languages, and its report in English."""
    links = [{"url": url, "anchor": MARKUP} for url in ("javascript:alert(1)", "https://b.test/")]
    records = [
        {"url": "https://a.test/", "title": MARKUP, "text": f"Der Hafen {MARKUP}", "links": links},
        {"id": "javascript:alert(2)", "text": "😀 Der Hafen wächst.\n😀😀 Die Häfen ruhen."},
        {"id": "../../x", "title": "=1+1", "text": "Der Leuchtturm steht auf der Düne."},
        {"url": "file:///tmp/a.txt", "text": "Kaupungin satama kasvaa nopeasti.", "lang": "fi"},
        {
            "id": "zh",
            "title": "中央银行",
            "text": "中央银行今天宣布降低利率，中央银行表示经济稳定。",
        },
        {"id": "no words", "text": "1 2 3"},
    ]
    folder = tmp_path_factory.mktemp("odd")
    source = folder / "odd.jsonl"
    source.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    keywd("ingest", source, "--corpus", folder / "corpus", "-s", ENGLISH)
    return folder / "corpus"


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    """Two sites' articles on three subjects over ten weeks, with names, and a report in English."""
    rng = random.Random(1)
    records = []
    for number in range(90):
        week = number // 9
        subject = 2 if week == 9 or number % 9 == 0 else number % 2
        words, name, kind = SUBJECTS[subject]
        sentences = [
            "Nach {} und {} kam {} für {} in Frage.".format(*rng.sample(words.split(), 3), name)
            for _ in range(5)
        ]
        records.append(
            {
                "url": f"https://{'ab'[subject == 1]}.test/{number}",
                "title": "{} und {}".format(*rng.sample(words.split(), 2)),
                "text": "\n".join([*sentences, prose(number, 2)]),
                "published": str(date(2024, 1, 1) + timedelta(7 * week + number % 5)),
                "authors": [["Anna Meier"], ["Anna Meier", "Ole Roth"]][number % 4 == 0],
                "section": ["Sport", "Kultur", "Wetter"][subject],
                "names": [{"name": name, "type": kind, "count": 5}],
            }
        )
    folder = tmp_path_factory.mktemp("news")
    (folder / "news.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    keywd("ingest", folder / "news.jsonl", "--corpus", folder / "corpus", "-s", ENGLISH)
    return folder / "corpus"
