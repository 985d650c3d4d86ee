"""Corpora of given texts, made in process."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from keywd_scrapy import Corpus
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.read.page import Block, Page
from tests.support.corpora import prose

FETCHED = 1_800_000_000  # 2027-01-15


def write_articles(folder, records, dedupe="none"):
    """Add pages, given by fields of `Page` and maybe `seen`. A bare text is a German page."""
    with write_corpus(folder, dedupe=dedupe) as writer:
        for number, record in enumerate(records):
            fields = {"text": record} if isinstance(record, str) else dict(record)
            seen, lang = fields.pop("seen", FETCHED), fields.pop("lang", "de")
            page = Page(**{"url": f"https://a.test/{number:03}"} | fields)
            page.blocks = tuple(map(Block, page.text.split("\n")))
            page.has_template, page.stated_lang = False, lang
            writer.add(Visit(page.url, Outcome.PAGE, fetched=seen, first_seen=seen), page)
        writer.finish()
    return folder


@contextmanager
def corpus_of(records, **options):
    """An open corpus of these pages, in a folder that is gone afterwards."""
    with (
        TemporaryDirectory() as name,
        Corpus.open(write_articles(Path(name), records, **options)) as corpus,
    ):
        yield corpus


def news():
    """Nine weeks of six pages. A flood is the news of the last, and a strike was that before."""
    records = []
    for week in range(9):
        day = f"2024-{1 + week // 5:02}-{1 + week * 7 - 31 * (week // 5):02}"
        for number in range(6):
            title, text = f"Meldung {week}{number}", prose(week * 6 + number, 3)
            if week == 8 and number < 3:
                title = f"Hochwasser an der Elbe {number}"
                text = f"Das Hochwasser der Elbe bedroht den Deich. Der Deich hält. {text}"
            elif week == 8 and number == 3:
                title, text = "Der Zirkus", "Der Zirkus ist da. " * 40
            elif week < 8 and number < 3:
                title, text = f"Streik {week}{number}", f"Der Streik würde dauern. {text}"
            section = "Politik" if number < 3 else "Kultur"
            text += " Das sagte am Montag der Stadtrat."
            records.append({"title": title, "text": text, "published": day, "section": section})
    return records
