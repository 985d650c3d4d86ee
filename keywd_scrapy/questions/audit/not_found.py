"""Whether a page that answers with status 200 says that there is no such page."""

import re

from keywd_scrapy.questions.audit.texts import Texts
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.patterns import Wording

MAX_ERROR_PAGE_WORDS = 400
"""So many words of main text a page may have whose whole heading is the notice."""
MAX_NOTICE_WORDS = 80
"""The same for one that has the notice in a part of its title, or in its first sentences."""

_OPENING = 160
_NOTICE, _CONDITION = Wording("<<not_found>>"), Wording("<<condition>>")
_ERROR_TITLE = Wording(
    "(?:(?:http|<<error>>) )*404(?: <<error>>)?|(?:404 )?(?:<<not_found>>|<<not_found_title>>)"
)
_TITLE_PARTS = re.compile(r" [-–—|·»] |[:|!.,()！，]")


def says_not_found(url: str, facts: Facts, texts: Texts) -> bool:
    """An article about such errors has more in its heading, and more text."""
    words = texts.extent(url).words
    heading = _parts(facts.h1 or facts.title)
    if words <= MAX_ERROR_PAGE_WORDS and heading and all(map(_ERROR_TITLE.fullmatch, heading)):
        return True
    if words > MAX_NOTICE_WORDS:
        return False
    if any(map(_ERROR_TITLE.fullmatch, heading + _parts(facts.title))):
        return True
    opening = texts.text(url)[:_OPENING]
    return bool(_NOTICE.search(opening)) and not _CONDITION.search(opening)


def _parts(title: str) -> list[str]:
    return list(filter(None, map(str.strip, _TITLE_PARTS.split(title))))
