"""What an address says of its page: its pattern, its date, and whether it continues a list."""

import re
from urllib.parse import parse_qsl, urlsplit

from keywd_scrapy.read.patterns import Wording

_LATER_PAGE = Wording(r"/<<page>>[/-]?\d+/?$|(?<=[?&])(?:paged|<<page>>)=\d+(?:&|$)")
_DATE = re.compile(r"(?<=[/=])((?:19|20)\d\d)(?:[/-]?([01]\d)(?:[/-]?([0-3]\d))?)?(?=/|$|\.html?$)")
_END = re.compile(r"/?(?:index)?(?:\.html?)?")


def continues_list(url: str) -> bool:
    """Whether it is an address such as `/page/2/`."""
    return bool(_LATER_PAGE.search(url))


def pattern_of(url: str) -> str:
    """What the addresses of its kind share, such as `/tag/*`, `/YYYY/MM/` or `/wiki?id=*`."""
    parts = urlsplit(_first_page(url))
    if parts.query:
        names = sorted({name for name, _ in parse_qsl(parts.query, keep_blank_values=True)})
        return f"{parts.path}?{'&'.join(f'{name}=*' for name in names)}"
    path = _DATE.sub(lambda date: "/".join(["YYYY", "MM", "DD"][: date.lastindex]), parts.path)
    if period_of(url) or path == "/":
        return path
    return re.sub(r"(?<=/)\d+(?=/)", "*", path.rstrip("/").rpartition("/")[0] + "/") + "*"


def period_of(url: str) -> str | None:
    """The year, month or day that an address ends with, in ISO 8601."""
    first = _first_page(url)
    for date in _DATE.finditer(first):
        if _END.fullmatch(first, date.end()):
            return "-".join(filter(None, date.groups()))
    return None


def _first_page(url: str) -> str:
    return _LATER_PAGE.pattern.sub(lambda found: "/" * found[0].startswith("/"), url).rstrip("?&")
