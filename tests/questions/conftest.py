import pytest

from keywd_scrapy import Corpus, audit
from tests.support.history import record_crawl


@pytest.fixture
def audited(tmp_path):
    def after_crawl(answers, checks=()):
        with Corpus.open(record_crawl(tmp_path, answers, checks)) as corpus:
            return audit(corpus)

    return after_crawl
