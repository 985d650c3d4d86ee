import random
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.duplicates import SketchedPage, find_duplicates
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.tokenizing import tokenize
from keywd_scrapy.read.page import Page
from tests.support.corpora import prose, reworded

NEAR_RULES = ["minhash", "fingerprint", "signature"]
RULES = [*NEAR_RULES, "exact"]
SITE = "https://example.org/"


@cache
def sketch_of(rule, text, title=""):
    return tokenize([Page("", title=title, text=text)], rule)[0].texts[0].sketch


def folded(texts, canonicals=None, rule="minhash", threshold=None, titles=None, days=None):
    """Duplicates among {path: text}, where {path: path} are the canonical links."""
    links = {path: SITE + target for path, target in (canonicals or {}).items()}
    pages = [
        SketchedPage(SITE + p, links.get(p), len(t), sketch_of(rule, t, (titles or {}).get(p, "")))
        for p, t in texts.items()
    ]
    pages = [p._replace(published=(days or {}).get(p.url.removeprefix(SITE))) for p in pages]
    found = find_duplicates(pages, Options(dedupe=rule, dedupe_threshold=threshold))
    return {url.removeprefix(SITE): to.removeprefix(SITE) for url, to in found.items()}


@pytest.mark.parametrize("rule", NEAR_RULES)
def test_edited_and_truncated_copies_fold_into_the_original(rule):
    text = prose(1, 29)
    texts = {"news": text, "news-2": reworded(text), "n": text[: len(text) * 4 // 5], "b": prose(2)}
    assert folded(texts, rule=rule) == {"news-2": "news", "n": "news"}


@pytest.mark.parametrize("rule", NEAR_RULES)
def test_chinese_copies_fold(rule):
    words = (  # noqa: SIM905
        "经济 政府 市场 银行 政策 城市 学校 医院 铁路 能源 气候 农业 科技 文化 历史 法律 企业 价格"
        " 音乐 电影 足球 森林 河流 海洋 工厂 汽车 手机 网络 数据 软件 教师 学生 医生 记者 警察 农民"
    ).split()

    def article(seed, vocabulary):
        rng = random.Random(seed)
        return "，".join("的".join(rng.choices(vocabulary, k=3)) for _ in range(60)) + "。"

    text = article(1, words[:18])
    texts = {"a": text, "copy": "转载：" + text[:-20], "b": article(2, words[18:])}
    assert folded(texts, rule=rule) == {"copy": "a"}


@pytest.mark.parametrize("rule", RULES)
def test_short_texts_fold_only_when_identical(rule):
    notice = "Das Amt bleibt, wie in jedem Jahr, vom ersten bis zum letzten Tag im {} geschlossen"
    texts = {"a": notice.format("Mai"), "b": notice.format("Juli"), "c": notice.format("Mai")}
    assert folded(texts | {"d": "?", "e": "!"}, rule=rule) == {"c": "a"}


def test_exact_leaves_near_copies_and_none_leaves_all():
    texts = {"a": prose(1), "b": reworded(prose(1)), "c": prose(1)}
    assert folded(texts, rule="exact") == {"c": "a"}
    assert folded(texts, {"b": "a"}, rule="none") == {}


@pytest.mark.parametrize(
    ("title", "ours", "theirs"),
    [
        ("Mit {} füllen", "Vordergrundfarbe", "Hintergrundfarbe"),
        ("Um 90° nach {} drehen", "links", "rechts"),
        ("{}", "Leeds", "Bath"),
        ("Modell {}", "300", "500"),
        ("填充{}色", "前景", "背景"),
    ],
)
def test_near_copies_with_different_subjects_stay_apart(title, ours, theirs):
    pairs = {"a": (ours, theirs), "bb": (theirs, ours)}
    texts = {
        p: f"Hier geht es um {a}, nur um {a}, nie um {b}. {prose(1)}" for p, (a, b) in pairs.items()
    }
    assert folded(texts) == {"bb": "a"}
    assert folded(texts, titles={"a": title.format(ours), "bb": title.format(theirs)}) == {}


def test_one_story_folds_under_any_headline():
    text = f"Der Stadtrat gibt den Schulen mehr Geld. {prose(1)}"
    texts = {"a": text, "bb": reworded(text, start=30), "ccc": f"Druckansicht {text}", "dddd": text}
    titles = {"a": "Stadtrat tagt", "bb": "Geld für Schulen", "ccc": "Druckansicht", "dddd": "Neu"}
    assert folded(texts, titles=titles) == dict.fromkeys(["bb", "ccc", "dddd"], "a")


def test_titles_that_differ_in_one_word_of_the_text_stay_apart_but_for_a_print_version():
    text = f"Es geht aufsteigend oder absteigend, auch in der Druckansicht vom Blatt. {prose(1)}"
    texts = {"a": text, "bb": reworded(text, start=30)}
    assert folded(texts, titles={"a": "Aufsteigend ordnen", "bb": "Absteigend ordnen"}) == {}
    assert folded(texts, titles={"a": "Ordnen: Blatt", "bb": "Ordnen: Druckansicht"}) == {"bb": "a"}


def test_the_threshold_decides():
    texts = {"a": prose(1), "b": reworded(prose(1), every=8)}
    assert folded(texts) == {}
    assert folded(texts, threshold=0.3) == {"b": "a"}
    assert folded({"a": prose(1), "b": reworded(prose(1))}, threshold=1) == {}


def test_a_drifting_series_is_not_chained_together():
    words = prose(1, 86).split()
    texts = {f"p{n:02}": " ".join(words[20 * n : 19 * n + 200]) for n in range(40)}
    found = folded(texts)
    assert found
    assert all(abs(int(copy[1:]) - int(original[1:])) <= 4 for copy, original in found.items())


def test_two_copies_fold_even_if_they_match_only_the_original():
    text = prose(1, 11)
    texts = {"a": text, "bb": f"{text} {prose(2, 3)}", "cc": f"{prose(3, 3)} {text}"}
    assert folded({"bb": texts["bb"], "cc": texts["cc"]}) == {}
    assert folded(texts) == {"a": "bb", "cc": "bb"}


@pytest.mark.parametrize(
    ("original", "copy"),
    [("a/story", "a/story/index.html"), ("news/long-story", "print/7"), ("story", "?amp")],
)
def test_the_plain_address_stands_for_the_rest(original, copy):
    assert folded({copy: prose(1) + " Drucken", original: prose(1)}) == {copy: original}


def test_https_stands_for_http():
    pages = [
        SketchedPage(f"{s}://a.de/", None, 1, sketch_of("exact", "x")) for s in ("http", "https")
    ]
    assert find_duplicates(pages, Options(dedupe="exact")) == {"http://a.de/": "https://a.de/"}


@pytest.mark.parametrize("rule", RULES)
def test_canonical_links_are_followed_to_their_end(rule):
    texts = {"a": prose(3, 3), "b": prose(3, 6), "the-target": prose(3), "c": prose(3)}
    links = {"a": "b", "b": "the-target", "the-target": "the-target", "c": "elsewhere"}
    assert folded(texts, links, rule) == dict.fromkeys("abc", "the-target")


def test_a_canonical_cycle_keeps_one_page():
    texts = {"a": prose(1), "bb": reworded(prose(1)), "ccc": reworded(prose(1), start=9)}
    assert folded(texts, {"a": "bb", "bb": "ccc", "ccc": "a"}, "exact") == {"bb": "a", "ccc": "a"}


@pytest.mark.parametrize("rule", RULES)
def test_articles_that_all_name_one_url_are_kept(rule):
    texts = {"hub": prose(0), "a": prose(1), "b": prose(2), "c": reworded(prose(0))}
    assert folded(texts, dict.fromkeys("abc", "hub"), rule) == {"c": "hub"}


@pytest.mark.parametrize("other", ["", "index.html", "de/", "another-story"])
def test_an_article_that_names_an_unrelated_page_is_kept(other):
    assert folded({other: prose(0), "story": prose(1)}, {"story": other}) == {}


STREETS = {"a": ("Ringweg", "Talgasse"), "b": ("Aue", "Hafenweg"), "c": ("Wall", "Marktstraße")}


def test_the_editions_of_a_daily_column_stay_apart():
    column = "Geblitzt wird {} im {} und in der {}. " + prose(1)
    undated = {path: column.format("heute", *streets) for path, streets in STREETS.items()}
    assert len(folded(undated, days=dict.fromkeys("abc", "2026-03-01"))) == 2
    assert (
        folded(undated, days={"a": "2026-03-01", "b": "2026-03-02", "c": "2026-03-03T08:00"}) == {}
    )
    days = {"a": "am 1. März", "b": "am 2. März", "c": "am 3. März"}
    assert folded({path: column.format(days[path], *STREETS[path]) for path in days}) == {}
    assert folded(undated, titles={path: f"Blitzer {day}" for path, day in days.items()}) == {}


def test_a_reprint_of_the_next_day_and_a_corrected_figure_are_copies():
    texts = {"a": f"Es sind 3. {prose(1)}", "bb": f"Es sind 4. {prose(1)} Von der Agentur."}
    assert folded(texts, days={"a": "2026-03-01", "bb": "2026-03-02"}) == {"bb": "a"}


def test_two_pages_do_not_fold_through_a_third_that_holds_both():
    shared, ours, theirs = prose(1, 6), prose(2, 3), prose(3, 3)
    texts = {"a": f"{ours} {shared}", "b": f"{shared} {theirs}", "c": f"{ours} {shared} {theirs}"}
    titles = {"a": "Anfang", "b": "Ende", "c": "Alles"}
    assert folded({path: texts[path] for path in "ac"}, titles=titles) == {"a": "c"}
    assert folded(texts, titles=titles) == {}


PATHS = st.sampled_from(["", "a", "b", "cc", "print/d", "e", "f", "g"])
TEXTS = st.builds(reworded, st.builds(prose, st.integers(0, 2)), st.sampled_from([9, 20, 50]))


@given(st.dictionaries(PATHS, TEXTS), st.dictionaries(PATHS, PATHS), st.sampled_from(RULES))
def test_order_is_irrelevant_originals_stay_and_identical_texts_meet(texts, links, rule):
    found = folded(texts, links, rule)
    assert found == folded(dict(reversed(texts.items())), links, rule)
    assert set(found.values()) <= texts.keys() - found.keys()
    assert len({(text, found.get(p, p)) for p, text in texts.items()}) == len(set(texts.values()))
