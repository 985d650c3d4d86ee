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
    from keywd_scrapy.corpus.corpus import Corpus as Corpus
    from keywd_scrapy.corpus.document import Document as Document
    from keywd_scrapy.corpus.document import Statistics as Statistics
    from keywd_scrapy.errors import KeywdError as KeywdError
    from keywd_scrapy.extractors.protocol import Extractor as Extractor
    from keywd_scrapy.extractors.protocol import Keyword as Keyword
    from keywd_scrapy.extractors.texts import keywords as keywords
    from keywd_scrapy.questions.about import about as about
    from keywd_scrapy.questions.audit import audit as audit
    from keywd_scrapy.questions.collocation import collocates as collocates
    from keywd_scrapy.questions.compare import compare as compare
    from keywd_scrapy.questions.concordance import kwic as kwic
    from keywd_scrapy.questions.digest import digest as digest
    from keywd_scrapy.questions.frequency import freq as freq
    from keywd_scrapy.questions.gaps import gaps as gaps
    from keywd_scrapy.questions.redirects import redirects as redirects
    from keywd_scrapy.questions.trends import series as series
    from keywd_scrapy.questions.trends import trends as trends
    from keywd_scrapy.questions.versions import history as history
    from keywd_scrapy.read.page import Link as Link
    from keywd_scrapy.tagging.proposals import tags as tags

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
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    # Imported on first use, so that `keywd --help` answers at once.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals().setdefault(name, value)
