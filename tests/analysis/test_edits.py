from keywd_scrapy import Corpus
from keywd_scrapy.analysis.changes.compare import compare
from keywd_scrapy.corpus import crawls
from keywd_scrapy.corpus.writer import write_corpus
from tests.support.corpora import add_page, html_page, prose

SITE = "https://a.test/"


def changed(folder, before, after):
    """The changed paths between two crawls, each given as {path: (title, seed of the text)}."""
    with write_corpus(folder) as writer:
        crawls.begin_first(writer.library)
        for number, pages in enumerate((before, after), 1):
            if number > 1:
                crawls.begin_refresh(writer.library, crawls.latest(writer.library))
            for path, (title, seed) in pages.items():
                add_page(writer, SITE + path, html_page(title, prose(seed)), crawl=number)
            crawls.finish(writer.library)
        writer.finish()
    with Corpus.open(folder) as corpus:
        return [page.url.removeprefix(SITE) for page in compare(corpus).changed]


def test_copies_that_change_alike_are_listed_once_under_the_shortest_url(tmp_path):
    before = dict.fromkeys(["aaa", "z", "bb"], ("Hafen", 1)) | {"other": ("Oper", 2)}
    assert changed(tmp_path, before, dict.fromkeys(before, ("Hafen", 3))) == ["other", "z"]


def test_a_new_title_counts_although_a_copy_keeps_the_old_one(tmp_path):
    before = dict.fromkeys(["a", "bb"], ("Hafen", 1))
    assert changed(tmp_path, before, before | {"bb": ("Werft", 1)}) == ["bb"]
