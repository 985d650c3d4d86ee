import pytest

from keywd_scrapy.lang import lexicon as module
from keywd_scrapy.lang.lexicon import kept, lexicon, share, word_shares, zipf


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Asks for a kept table, with two empty cache folders. `made` counts its makings."""
    monkeypatch.setattr(module, "_cache_folders", lambda: [tmp_path / "own", tmp_path / "users"])

    def make():
        ask.made += 1
        return list(range(1000))

    def ask():
        assert kept("numbers", make) == list(range(1000))

    ask.made = 0
    return ask


def test_it_answers_as_the_dictionary_does():
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    dictionary, ours = DefaultDictionaryFactory().get_dictionary("en"), lexicon("en")
    forms = [form for form in list(dictionary)[::50] if form.isalpha()]
    assert list(map(ours.get, forms)) == [dictionary[form] for form in forms]
    assert not any(ours.get(f"{form}qqx") for form in forms)


def test_a_language_that_no_library_has():
    assert (lexicon("xx").get("mice"), zipf("the", "xx"), share("the", "../en")) == ("", 0, 0)


def test_a_table_is_made_once(table):
    table()
    table()
    assert table.made == 1


@pytest.mark.parametrize("damage", [lambda d: b"", lambda d: d[:300], lambda d: d[:-1] + b"x"])
def test_a_damaged_table_is_made_again(table, tmp_path, damage):
    table()
    (path,) = tmp_path.glob("own/*.table")
    path.write_bytes(damage(path.read_bytes()))
    table()
    assert table.made == 2


def test_a_read_only_install_uses_the_users_cache_or_none(table, tmp_path):
    (tmp_path / "own").touch()
    (tmp_path / "users").touch()
    table()
    (tmp_path / "users").unlink()
    table()
    assert len(list(tmp_path.glob("users/*.table"))) == 1


def test_an_everyday_word_has_a_high_zipf_value():
    assert zipf("Straße", "de") > 5 > zipf("Orgel", "de") > 3
    assert zipf("Wiesachbrücke", "de") == 0
    assert share("Straße", "de") == pytest.approx(word_shares("de")["strasse"])
