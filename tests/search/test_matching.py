"""What a query finds, suggests and corrects, and what it must not."""

import pytest

from keywd_scrapy.search.answer import RANKS, Exclusion
from keywd_scrapy.search.labels import MAX_COPIES, Labels
from tests.support.searching import ingest

ENGLISH = "The council has published the papers, and anyone who wishes may read them there."
PAGES = {
    "compounds": "Brettspiele, die Turmuhr, das Stadttor und eine Haustür.",
    "chance": "Ein Beispiel: der Direktor lobt die Ausfuhr und die Kultur. Die Bürger waren da.",
    "castle": "Über den Burgen kreist ein Bär.",
    "heat": "Die Wärmeplanung kommt, sagt das Stadttheater in München.",
    "error": "Nach der Installation erscheinen Fehlermeldungen im System.",
    "command": "Dafür genügt dpkg -i oder tar -xzf, nach der Installation auch ls -l.",
    "history": "Das Programm dpkg wurde wie tar vor jeder Installation gepflegt, i ist ein Vokal.",
    "wlan": "Hier geht alles per WLAN nach 802.11, das würde sich lohnen.",
    "w-lan": "Das Freibad hat jetzt W-LAN und eine alte Brücke.",
    "mill": "Neben der Brücke steht eine alte Mühle.",
    "typo": "Ein Leser fragte nach der Instalation und nach der Haut, nicht nach ainstallation.",
    "minister": "Der Außenminister reist ab.",
    "ministress": "Zwei Außenministerinnen reisen an.",
    "houses": "Ein Haus mit Konfiguration und Einstellung.",
}
OTHERS = {
    "camel": ("en", "Call getElementById before the end."),
    "half": ("en", f"Die Drucker werden zentral verwaltet, und jeder findet sie.\n{ENGLISH}"),
    "heading": ("en", f"{ENGLISH}\nZertifikate erneuern\n{ENGLISH} Zugänge, Tunnelpasswörter."),
    "names": ("en", "Call base64Encode, Vec3Length or isNotNullOrEmptyList on iQ1EzBaCgAdFiEe8."),
    "shell": ("en", "Try find . -name core, ps -aux or g++ -Wall when a permission is missing."),
    **{f"right{n}": ("en", f"Ask for permission {n} times.") for n in range(2)},
    "password": ("fr", "Le mot de passe de Debian protège l'installation du système."),
    "words": ("fr", "Un mot passe, une instance de Debian reste à Fredericton."),
    "bike": ("nl", "Het fietspad is nieuw."),
}
FORM = " ".join(f"Der Antrag nach Absatz {n} ist schriftlich zu stellen." for n in range(30))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    texts = {name: ("de", text) for name, text in PAGES.items()} | OTHERS
    records = [{"id": name, "lang": lang, "text": text} for name, (lang, text) in texts.items()]
    records[0]["links"] = [{"url": "https://a.test/strom", "anchor": "Vordrucke"}]
    records += [
        {"url": "https://a.test/strom", "title": "Stromzähler", "lang": "de", "text": FORM},
        {"url": "https://b.test/mehr/wasser", "title": "Wasserzähler", "lang": "de", "text": FORM},
        {"url": "https://a.test/strom/kurz", "lang": "de", "text": f"{FORM[:-20]}\nZahme Okapis."},
    ]
    return ingest(tmp_path_factory.mktemp("corpus"), records, "--no-report")


@pytest.fixture(scope="module")
def engine(engine_for, folder):
    return engine_for(folder)


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        *((word, "compounds") for word in ("Spiele", "Uhr", "Tor", "Tür", "Tuer", "tore")),
        ("Burg", "castle"),
        ("Bar", ""),
        ("Ware", ""),
        ("Ende", ""),
        ("Planung", "heat"),
        ("Wärme-Planung", "heat"),
        ("Theater", "heat"),
        ("Meldung", "error"),
        ("pad", "bike"),
        ("dpkg -i", "command"),
        ("ls -l", "command"),
        ("tar -xzf", "command"),
        ("tar -Vokal", "command"),
        ("tar -cvf", "command history"),
        ("tar -X", "command history"),
        ("tar -X OR Bär", "castle command history"),
        ("tar NOT Vokal", "command"),
        ("Mühlenbrücke", ""),
        ("Mühle-Brücke", "mill"),
        ("Außenministerin", "ministress"),
        ("Außenminister", "minister ministress"),
        ("Mühlenbrücke Turmuhr", "compounds"),
        ("Brücke Bär", "castle mill w-lan"),
        ("dpkg -genügt", "history"),
        ('"Vokal -i"', ""),
        ("WLAN", "w-lan wlan"),
        ("W-LAN", "w-lan wlan"),
        ("element", "camel"),
        ("«mot de passe»", "password"),
        ("»alte Brücke«", "w-lan"),
        ('"würde"', "wlan"),
        ('"Burg"', ""),
        ("802.11", "wlan"),
        ("Druckern", "half"),
        *((word, "heading") for word in ("Zertifikaten", "Zugang", "Passwort")),
        *((word, "names") for word in ("encode", "base64", "length", "empty")),
        ("Fi", ""),
        ("Ton", ""),
        *((text, "shell") for text in ("find . -name", "`ps -aux`", "ps -aux?", "g++ -Wall")),
        ("intitle:Wasserzähler", "https://b.test/mehr/wasser"),
        ("Stromzähler", "https://a.test/strom"),
        ("Wasserzähler", "https://b.test/mehr/wasser"),
        ("Antrag", "https://a.test/strom"),
        ("Antrag site:b.test", "https://b.test/mehr/wasser"),
        *((text, "https://a.test/strom") for text in ("Okapi", '"zahmes Okapi"')),
        ("Vordruck", "https://a.test/strom"),
    ],
)
def test_every_order_has_the_pages_meant_and_shows_why(engine, query, pages):
    for rank in RANKS:
        results = engine.search(query, rank).results
        assert sorted(result.url for result in results) == pages.split()
        assert all(result.title_marks or result.snippet_marks for result in results)
    assert sorted(engine.urls(query)) == pages.split()


def test_a_page_found_by_a_link_alone_shows_its_text(engine):
    (hit,) = engine.search("Vordruck").results
    assert hit.snippet.startswith("[Vordrucke] Der Antrag") and hit.snippet_marks == [(1, 10)]


def test_only_so_many_copies_lend_their_titles():
    copies = {f"https://a.test/{n:03}": f"Titel {n // 2}" for n in range(100)}
    labels = Labels.of("https://a.test/", "Titel 0", copies, {}, "")
    assert [*labels.copies.values()] == [f"Titel {n}" for n in range(1, MAX_COPIES + 1)]
    assert "Titel 49" in labels.text.split("\n")


def test_only_so_many_words_are_corrected(engine):
    meant = engine.search("Sistem Teater Einstelung Konfigration").did_you_mean
    assert meant == "System Theater Einstellung Konfigration"


def test_each_exclusion_is_counted(engine):
    answer = engine.search('Installation -dpkg -"mot de passe" -Einhorn')
    counts = [("dpkg", 2), ("mot de passe", 1), ("Einhorn", 0)]
    assert (answer.total, answer.excluded) == (1, [Exclusion(*count) for count in counts])
    assert engine.search("tar -xzf").excluded == engine.search("tar -cvf").excluded == []
    assert engine.search("tar NOT Vokal").excluded == [Exclusion("Vokal", 1)]


def test_hits_in_other_languages_are_told_and_nothing_is_corrected(engine):
    for answer in (engine.search("Haus", chosen=(("lang", "fr"),)), engine.search("Haus lang:fr")):
        assert (answer.total, answer.in_other_languages, answer.did_you_mean) == (0, 2, None)


@pytest.mark.parametrize(
    ("query", "lang", "meant"),
    [
        ("Sistem", "", "System"),
        ("Konfigration", "", "Konfiguration"),
        ("Einstelung", "", "Einstellung"),
        ("Teater", "", "Theater"),
        ("Instalation", "", "Installation"),
        ("permmission", "", "permission"),
        ("Stadtstheater", "", "Stadttheater"),
        ("Haut", "", None),
        ("Mühlenbrücke", "", "Mühle AND Brücke"),
        ("pare-Teater", "", None),
        ("ainstallation", "", None),
        ("Sistème", "fr", "Système"),
        ("Konfigration", "fr", None),
    ],
)
def test_a_typo_gets_a_word_that_has_hits(engine, query, lang, meant):
    chosen = (("lang", lang),) * bool(lang)
    assert engine.search(query, chosen=chosen).did_you_mean == meant


@pytest.mark.parametrize(
    ("typed", "lang", "suggestions"),
    [
        ("Mun", "", ["München"]),
        ("Müh", "", ["Mühle"]),
        ("Thea", "", ["Theater"]),
        ("mot de", "", ["mot de passe"]),
        ("eine alte ", "", ["eine alte Brücke", "eine alte Mühle"]),
        ("alte Br", "", ["alte Brücke"]),
        ("l'inst", "", ["l'installation", "l'installation du système"]),
        ("protège l’installation ", "", ["protège l’installation du système"]),
        ("l’instal", "", ["l’installation", "l’installation du système"]),
        ('"Wär', "", ['"Wärmeplanung"']),
        ("„Wärmep", "", ["„Wärmeplanung“"]),
        ("Sy", "fr", ["système"]),
        ("lang:de instan", "", []),
        ("Haus site:Ha", "", []),
        ("after:20", "", []),
    ],
)
def test_suggestions_mind_the_words_before_and_the_language(engine, typed, lang, suggestions):
    found = engine.suggest(typed, (("lang", lang),) * bool(lang))
    assert sorted(map(str.lower, found)) == sorted(map(str.lower, suggestions))
    assert all(engine.search(query).total for query in found)
