"""keywd's Python API. The names here are public; every other module may change.

```python
from keywd_scrapy import Corpus

with Corpus.open("output") as corpus:
    for document in corpus:
        print(document, document.tf("Stadtrat"), corpus.df("Stadtrat"))
```
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keywd_scrapy.corpus.corpus import Corpus
    from keywd_scrapy.corpus.document import Document, Statistics
    from keywd_scrapy.errors import KeywdError
    from keywd_scrapy.extractors.protocol import Extractor, Keyword
    from keywd_scrapy.extractors.texts import keywords
    from keywd_scrapy.questions.about import about
    from keywd_scrapy.questions.audit import audit
    from keywd_scrapy.questions.collocation import collocates
    from keywd_scrapy.questions.compare import compare
    from keywd_scrapy.questions.concordance import kwic
    from keywd_scrapy.questions.digest import digest
    from keywd_scrapy.questions.frequency import freq
    from keywd_scrapy.questions.gaps import gaps
    from keywd_scrapy.questions.redirects import redirects
    from keywd_scrapy.questions.trends import series, trends
    from keywd_scrapy.questions.versions import history
    from keywd_scrapy.read.page import Link
    from keywd_scrapy.tagging.proposals import tags

__all__ = [
    "Corpus",
    "Document",
    "Extractor",
    "KeywdError",
    "Keyword",
    "Link",
    "Statistics",
    "about",
    "audit",
    "collocates",
    "compare",
    "digest",
    "freq",
    "gaps",
    "history",
    "keywords",
    "kwic",
    "redirects",
    "series",
    "tags",
    "trends",
]

_HOMES = {
    "Corpus": "corpus.corpus",
    "Document": "corpus.document",
    "Extractor": "extractors.protocol",
    "KeywdError": "errors",
    "Keyword": "extractors.protocol",
    "Link": "read.page",
    "Statistics": "corpus.document",
    "about": "questions.about",
    "audit": "questions.audit",
    "collocates": "questions.collocation",
    "compare": "questions.compare",
    "digest": "questions.digest",
    "freq": "questions.frequency",
    "keywords": "extractors.texts",
    "history": "questions.versions",
    "gaps": "questions.gaps",
    "redirects": "questions.redirects",
    "kwic": "questions.concordance",
    "series": "questions.trends",
    "tags": "tagging.proposals",
    "trends": "questions.trends",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `keywd --help` answers at once.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals().setdefault(name, value)
