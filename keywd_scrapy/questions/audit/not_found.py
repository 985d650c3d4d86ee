"""Whether a page that answers with status 200 says that there is no such page."""

import re

from keywd_scrapy.questions.audit.texts import Texts
from keywd_scrapy.read.facts import Facts

MAX_ERROR_PAGE_WORDS = 400
"""So many words of main text a page may have whose whole heading is the notice."""
MAX_NOTICE_WORDS = 80
"""The same for one that has the notice in a part of its title, or in its first sentences."""

_OPENING = 160
_GAP = r"\b[^.!?\n]{0,40}?"
_WORDINGS = (
    rf"(?:(?:die|diese|der|dieser) )?(?:\w+e )?(?:\w*seite|artikel|inhalt){_GAP}"
    r"(?:nicht (?:mehr )?(?:gefunden|vorhanden)(?: werden)?"
    r"|(?:existiert|gibt es) (?:leider |hier )?nicht(?: mehr)?)",
    rf"(?:(?:the|this|that) )?(?:requested )?(?:page|article|url){_GAP}"
    r"(?:(?:not|n['’]t) (?:be )?found|(?:does not|doesn['’]t|no longer) exists?)",
    r"(?:not|n['’]t) find (?:the|this|that) page",
    rf"(?:(?:la|cette) )?page{_GAP}"
    r"(?:introuvable|(?:non|pas été) trouvée|n['’]existe (?:pas|plus))",
    r"\w{0,8}(?:[页頁]面|[网網][页頁])(?:不存在|未找到|找不到了?)|(?:找不到|未找到)\w{0,8}[页頁]面?",
)
_NOTICE = re.compile("|".join(_WORDINGS), re.IGNORECASE)
_ERROR_TITLE = re.compile(
    r"(?:(?:http|error|fehler|erreur) )*404(?: error)?"
    rf"|(?:404 )?(?:{_NOTICE.pattern}|(?:file )?not found|nicht gefunden)",
    re.IGNORECASE,
)
_TITLE_PARTS = re.compile(r" [-–—|·»] |[:|!.,()！，]")
_CONDITION = re.compile(r"\b(?:wenn|falls|if|when|si|lorsque)\b|如果", re.IGNORECASE)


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
