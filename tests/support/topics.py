"""Made-up German articles on a few subjects, and corpora of plain texts."""

import random

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.corpus.writer import write_corpus
from tests.support.corpora import html_page, parse_html

SUBJECTS = {
    "sport": "Fußball Trainer Stürmer Torwart Stadion Elfmeter Abstieg Tabelle Halbzeit Flanke",
    "space": "Rakete Astronaut Satellit Umlaufbahn Raumstation Sonde Triebwerk Komet Mond Kapsel",
    "garden": "Kompost Tomate Beet Saatgut Dünger Harke Unkraut Hecke Gewächshaus Schnecke",
    "money": "Aktie Börse Anleihe Dividende Zins Kredit Anleger Rendite Bilanz Währung",
}
_EVERYDAY = "Jahr Woche Mensch Frage Teil Ende Weg Seite Grund Anfang"
_VERBS = "sieht braucht findet zeigt kennt nennt bringt sucht"
_PREPOSITIONS = "mit ohne für gegen neben hinter vor nach über unter"


def article(subject, seed, extra=(), sentences=14):
    """A page on one of `SUBJECTS`. The `extra` words stand among its nouns."""
    rng = random.Random(f"{subject} {seed}")
    own = SUBJECTS[subject].split()
    nouns = [*own, *own, own[0], own[0], *_EVERYDAY.split(), *extra]

    def sentence():
        a, b, c = rng.sample(nouns, 3)
        verb, preposition = rng.choice(_VERBS.split()), rng.choice(_PREPOSITIONS.split())
        return f"{rng.choice(['Der', 'Ein', 'Kein'])} {a} {verb} {b} {preposition} {c}."

    return f"{own[0]} und {rng.choice(own[1:])}", " ".join(sentence() for _ in range(sentences))


def articles(subjects=SUBJECTS, each=8, **options):
    """{url: (title, text)}, with the subject in the URL."""
    return {
        f"http://example.org/{subject}/{n}": article(subject, n, **options)
        for subject in subjects
        for n in range(each)
    }


def add_texts(folder, texts, names=None, **options):
    """Add German pages, given as {url: (title, text)}. `names` are stated names by URL."""
    with write_corpus(folder, **{"dedupe": "none"} | options) as writer:
        for url, (title, text) in texts.items():
            page = parse_html(html_page(title, *text.splitlines()), url)
            page.stated_lang, page.has_template = "de", False
            page.stated_names = tuple((names or {}).get(url, ()))
            writer.add(Visit(url, Outcome.PAGE), page)
        writer.finish()
    return folder


def corpus_of(folder, texts, **options):
    """`add_texts`, opened."""
    return Corpus.open(add_texts(folder, texts, **options))


def set_up_project(folder, **files):
    """Make a working folder whose `res/` has these files, named without `.txt`."""
    (folder / "res").mkdir(exist_ok=True)
    (folder / "res/keywd.properties").touch()
    for name, text in files.items():
        (folder / f"res/{name}.txt").write_bytes(text.encode())
