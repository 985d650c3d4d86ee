import unicodedata

import pytest

from keywd_scrapy.errors import UsageError
from keywd_scrapy.keyphrases.analysis import analyser_fingerprint
from keywd_scrapy.lang.stopwords import read_stop_lists, use_stop_lists
from tests.support.keywords import document, phrases


@pytest.fixture
def put_in_force(tmp_path):
    """Saves a list in a user's own `res/` and puts it in force, for one test."""

    def put(name, content):
        (tmp_path / "res").mkdir(exist_ok=True)
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "res" / name).write_bytes(data)
        use_stop_lists(read_stop_lists(tmp_path))

    yield put
    use_stop_lists({})


def test_a_list_as_users_save_it(put_in_force):
    text = "\ufeffÄPFEL \r\n\r\n# Kirsche\r\n  birne, Pflaume;Quitte # Mango\r\n"
    put_in_force("stopwords.txt", unicodedata.normalize("NFD", text).encode())
    page = document("Äpfel Birne Kirsche Pflaume Quitte Mango", lang="de")
    assert list(page.terms) == ["Kirsche", "Mango"]


def test_a_later_line_overrules_an_exemption(put_in_force):
    put_in_force("stopwords.txt", "weg\nwürde\n!Weg\n!Würde\nWeg")
    assert list(document("Weg weg Würde würde", lang="de").terms) == ["Würde"]


def test_a_stop_phrase_leaves_its_words_alone_elsewhere(put_in_force):
    put_in_force("stopwords.txt", "der\ndie\nlesen\nErlenfurter   bote")
    text = "Der Erlenfurter Bote berichtet. Die Leute lesen den Erlenfurter Boten."
    assert phrases(text, lang="de") == ["Leute"]
    assert "Bote" in phrases(f"{text} Der Bote klingelt.", lang="de")


def test_a_chinese_stop_phrase_needs_no_spaces(put_in_force):
    put_in_force("stopwords-zh.txt", "自由软件项目")
    assert phrases("自由软件项目，操作系统") == ["操作系统"]


def test_a_list_for_another_language(put_in_force):
    put_in_force("stopwords-pt.txt", "Aviso\n!anos")
    assert list(document("aviso: mas o gato tem anos", lang="pt").terms) == ["gato", "anos"]


@pytest.mark.parametrize(
    ("lang", "text", "terms"),
    [
        ("es", "El Estado ha sido para ella una ciudad, aunque pueda haber otra", "Estado ciudad"),
        ("it", "Tuttavia nell'immagine della città ci sarebbero anche loro", "immagine città"),
        ("it", "Un'immagine dell’albero", "immagine albero"),
        ("nl", "Het zou ook een fiets voor hem kunnen zijn geweest", "fiets"),
        ("pl", "To jest tylko rower, ale nie dla mnie", "rower"),
    ],
)
def test_a_language_without_a_folder_has_function_words(lang, text, terms):
    assert list(document(text, lang=lang).terms) == terms.split()


def test_stray_words_of_a_language_without_a_folder():
    page = document("El Salvador has a sin tax. Abra el archivo para la capa", lang="en")
    assert " ".join(page.terms) == "El Salvador sin tax Abra archivo capa"


def test_the_fingerprint_follows_the_lists(put_in_force):
    before = analyser_fingerprint()
    put_in_force("aliases.txt", "Bahn = Zug")
    assert analyser_fingerprint() == before
    put_in_force("stopwords-es.txt", "el")
    assert analyser_fingerprint() != before


def test_an_unreadable_list_is_named(put_in_force):
    with pytest.raises(UsageError, match=r"stopwords\.txt"):
        put_in_force("stopwords.txt", "Würde".encode("cp1252"))


def test_an_italian_article_is_no_part_of_a_phrase():
    assert phrases("Ecco un'immagine, dell'immagine e nell'immagine", lang="it") == ["immagine"]


def test_an_abbreviation_of_function_words_is_no_keyword():
    text = "Obst, z.B. Äpfel. Gemüse, z.B. Möhren, u.a. rote. Z.B. Brot, d.h. z.B. Semmeln."
    assert not [phrase for phrase in phrases(text, lang="de") if "." in phrase]
