import pytest

from keywd_scrapy.lang import lexicon as module

lexicon = module.lexicon.__wrapped__


@pytest.fixture(scope="module")
def table():
    return module._build(module._lemmas("en"))


@pytest.fixture
def builds(table, tmp_path, monkeypatch):
    """The languages whose tables have been built, with two empty cache folders."""
    built = []
    monkeypatch.setattr(module, "_cache_folders", lambda: [tmp_path / "own", tmp_path / "users"])
    monkeypatch.setattr(module, "_lemmas", built.append)
    monkeypatch.setattr(module, "_build", lambda entries: table)
    return built


def test_it_answers_as_the_dictionary_does(table):
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    dictionary, ours = DefaultDictionaryFactory().get_dictionary("en"), module.Lexicon(table)
    forms = [form for form in list(dictionary)[::50] if form.isalpha()]
    assert list(map(ours.get, forms)) == [dictionary[form] for form in forms]
    assert not any(ours.get(f"{form}qqx") for form in forms)


def test_a_table_is_built_once(builds):
    assert lexicon("en").get("mice") == lexicon("en").get("mouse") == "mouse"
    assert builds == ["en"]


@pytest.mark.parametrize("kept", [0, 5, 300_000])
def test_a_table_that_was_cut_short_is_built_again(builds, tmp_path, kept):
    lexicon("en")
    (path,) = tmp_path.glob("own/*.table")
    path.write_bytes(path.read_bytes()[:kept])
    assert lexicon("en").get("mice") == "mouse"
    assert len(builds) == 2


def test_a_read_only_install_uses_the_users_cache_or_none(builds, tmp_path):
    (tmp_path / "own").touch()
    (tmp_path / "users").touch()
    assert lexicon("en").get("mice") == "mouse"
    (tmp_path / "users").unlink()
    assert lexicon("en").get("mice") == "mouse"
    assert len(list(tmp_path.glob("users/*.table"))) == 1


def test_an_everyday_word_has_a_high_zipf_value():
    assert module.zipf("Straße", "de") > 5 > module.zipf("Orgel", "de") > 3
    assert module.zipf("Wiesachbrücke", "de") == 0
