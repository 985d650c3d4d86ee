"""One spelling for each URL, and the site that it belongs to."""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv6Address
from urllib.parse import quote, unquote, unquote_to_bytes

MAX_URL_LENGTH = 2083
"""Scrapy's own limit, which it takes from browsers."""

_DEFAULT_PORTS = {"http": 80, "https": 443}
_BLANKS = "".join(map(chr, range(0x21))) + "\xa0"
_BREAKS = re.compile(r"[\t\r\n]")
_PARTS = re.compile(r"(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://([^/?]*))?([^?]*)(?:\?(.*))?", re.DOTALL)
_ORIGIN = re.compile(r"([a-zA-Z]+)://([^/?#]+)")
_HOST_AND_PORT = re.compile(r"(\[[0-9a-fA-F:.]+\]|[^:]+)(?::([0-9]{0,5}))?")
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_TO_RESPELL = re.compile(r"[^A-Za-z0-9._~!$&'()*+,;=:@/?-](?:(?<=%)[0-9a-fA-F]{2}|)")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
# A long random value. `session_id=17` may well be a council's sitting.
_RANDOM = (
    r"(?=[^&/;]{16})(?:[^&/;]*?(?:(?=[a-z]{,11}\d)[a-z\d]{12}|[a-z]{24})"
    r"|(?-i:(?>[^&/;]*?[a-z\d][A-Z]){4}))"
)
_SESSION_NAME = r"(?:sid|sess(?:ion)?[_-]?id|session|zenid|aspsessionid[a-z]*)"
_SESSION = re.compile(rf";(?:jsessionid=|{_SESSION_NAME}=(?={_RANDOM}))[^/;]*", re.IGNORECASE)
_TRACKING = re.compile(
    r"(?:(?:utm|mtm|hsa)_[a-z_]+|pk_(?:campaign|cpn|kwd|keyword|source|medium|content|[cv]id)"
    r"|wt[._]z?mc(?:_id)?|at_(?:medium|campaign)|xtor|mc_[ce]id|_ga|_gl"
    r"|(?:fb|g|d|ms|y|tt|tw)clid|[gw]braid|igshid|_hsenc|_hsmi|mkt_tok|jsessionid|phpsessid"
    r"|(?:osc|xtc|force_)sid|cftoken|_|_wpnonce|nocache|cachebust(?:er)?)(?:=|$)"
    rf"|cfid=[^&]{{4}}|(?:{_SESSION_NAME}|nonce|_?csrf(?:_?token)?)={_RANDOM}",
    re.IGNORECASE,
)
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_DRIVE = re.compile(r"/?([a-zA-Z])[:|](?=/)")
# Most links need no change. This knows them at a tenth of the cost of taking them apart.
_MAX_SIMPLE_LENGTH = 1000
_SIMPLE = re.compile(rf"[A-Za-z0-9_.~!$&'()*+,=:@/-]{{1,{_MAX_SIMPLE_LENGTH}}}+")
_PLAIN_ROOT = re.compile(r"https?://(?:[a-z0-9-]{1,63}+\.)+[a-z]{1,63}+/")
_PLAIN = re.compile(
    rf"(?:({_PLAIN_ROOT.pattern})|/(?!/)|[\w-][\w.-]*+(?![^/?]))"
    r"[\w.~!$&'()*+,=:@/%-]*+(?:\?[\w.~!$&()*+,;=:@/?%-]*+)?",
    re.ASCII,
)
_OTHER_ESCAPE = re.compile(r"%(?!2[0-9A-CF]|3[A-F]|40|5[B-E]|7[B-D]|[89A-F][0-9A-F])")
_NEVER_WEB = ("javascript:", "mailto:", "tel:", "data:")


def normalise(url: str, base: str = "") -> str | None:
    """The absolute, fetchable spelling of a link, or None unless it is valid http or https.

    It has no fragment, credentials, session id or tracking parameters. Its other parameters keep
    their order, which may matter to a server. A result is its own normal form.
    """
    if len(url) > MAX_URL_LENGTH:
        return None
    if "#" in url:
        url = url.partition("#")[0]
    plain = "/." not in url and _PLAIN.fullmatch(url)
    if not plain or ("%" in url and _OTHER_ESCAPE.search(url)):
        return None if url.startswith(_NEVER_WEB) else _respell(_join(_trim(url), base))
    if "?" in url:
        url, _, query = url.partition("?")
        url += f"?{query}" if (query := _parameters(query)) else ""
    if plain[1]:
        return url
    start = _resolved("/", base) if url[0] == "/" else _resolved("./", base)
    url = start + url.removeprefix("/") if start else ""
    return url if 0 < len(url) <= MAX_URL_LENGTH else None


def normal_forms(urls: Iterable[str], base: str) -> dict[str, str]:
    """`normalise` at a third of its cost, but only for links that need no more than a prefix."""
    root, folder = _resolved("/", base), _resolved("./", base)
    if not root or not folder or len(folder) > MAX_URL_LENGTH - _MAX_SIMPLE_LENGTH:
        return {}
    found = {}
    for url in filter(_SIMPLE.fullmatch, urls):
        if "/." in url or url.startswith(("//", ".")):
            continue
        if url[0] == "/":
            found[url] = root + url[1:]
        elif ":" not in url:
            found[url] = folder + url
        elif url.startswith(root) or _PLAIN_ROOT.match(url):
            found[url] = url
    return found


def with_query_in(encoding: str, url: str) -> str:
    """A link with its query spelled as a browser sends it from a page in that encoding."""
    path, mark, query = url.partition("#")[0].strip(_BLANKS).partition("?")
    if encoding.lower().startswith("utf"):
        return url
    return (
        path
        + mark
        + _NOT_ASCII.sub(lambda run: quote(run[0], "", encoding, "xmlcharrefreplace"), query)
    )


def file_url(url: str, base: str) -> str | None:
    """A link from one local file to another, spelled as by `Path.as_uri`. None for other links.

    Windows paths keep their drive, and a page on a network share may link within its server.
    """
    url, (base_scheme, server, base_path, _) = _trim(url), _split(base)
    if base_scheme == "file" and _DRIVE.match(url):
        url = f"file:///{url.lstrip('/')}"
    elif url[:1] == "/" != url[1:2] and (drive := _DRIVE.match(base_path)):
        url = drive[0] + url
    scheme, host, path, _ = _split(_join(url, base))
    host = "" if host in (None, "localhost") else host
    if scheme != "file" or (host and host.lower() != (server or "").lower()):
        return None
    if not path.startswith("/") or len(path) > MAX_URL_LENGTH:
        return None
    drive = _DRIVE.match(path)
    root, path = (f"/{drive[1]}:", path[drive.end() :]) if drive else (host and server, path)
    return f"file://{root}" + _without_dots(quote(unquote_to_bytes(path.encode(errors="replace"))))


def site_of(url: str) -> str:
    """The host without `www.`, with its port unless that is the default. Empty if there is none."""
    origin = _ORIGIN.match(url)
    return _site(origin[1], origin[2]) if origin else ""


@lru_cache(maxsize=4096)
def _site(scheme: str, authority: str) -> str:
    try:
        return _authority(scheme.lower(), authority).removeprefix("www.")
    except ValueError:
        return ""


def _trim(url: str) -> str:
    """What a browser makes of an attribute's value, without the fragment."""
    url = url.partition("#")[0].strip(_BLANKS)
    if not url.isprintable():
        url = _BREAKS.sub("", url)
    if "\\" in url:
        path, mark, query = url.partition("?")
        url = path.replace("\\", "/") + mark + query
    return url


def _split(url: str) -> tuple[str, str | None, str, str | None]:
    """Scheme, authority, path and query. Unlike `urlsplit`, it tells absent from empty."""
    match = _PARTS.match(url)
    assert match  # Every part is optional.
    return (match[1] or "").lower(), match[2], match[3], match[4]


@lru_cache(maxsize=16)
def _split_base(base: str) -> tuple[str, str, str, str]:
    scheme, authority, path, query = _split(_trim(base))
    return scheme, f"{scheme}://{authority or ''}", path or "/", query or ""


@lru_cache(maxsize=16)
def _resolved(folder: str, base: str) -> str | None:
    return _respell(_join(folder, base))


def _join(url: str, base: str) -> str:
    """Resolve as RFC 3986 does. `urljoin` is slow, and drops empty path segments."""
    if url.startswith(("https://", "http://")):
        return url
    base_scheme, origin, base_path, base_query = _split_base(base)
    if url.startswith("/"):
        return f"{base_scheme}:{url}" if url.startswith("//") else origin + url
    scheme, authority, path, query = _split(url)
    if scheme and (scheme != base_scheme or authority is not None):
        return url
    if not path:
        path, query = base_path, base_query if query is None else query
    elif not path.startswith("/"):
        path = base_path[: base_path.rfind("/") + 1] + path
    return f"{origin}{path}?{query}" if query else origin + path


@lru_cache(maxsize=4096)
def _respell(url: str) -> str | None:
    scheme, authority, path, query = _split(url)
    if scheme not in _DEFAULT_PORTS or not authority:
        return None
    try:
        path = _without_dots(_SESSION.sub("", _TO_RESPELL.sub(_escape, path)))
        query = _parameters(_TO_RESPELL.sub(_escape, query).replace("'", "%27")) if query else ""
        url = f"{scheme}://{_authority(scheme, authority)}{path}{'?' if query else ''}{query}"
    except ValueError:
        return None
    return url if len(url) <= MAX_URL_LENGTH else None


@lru_cache(maxsize=1024)
def _authority(scheme: str, authority: str) -> str:
    """Host and port in ASCII. Raises `ValueError`."""
    match = _HOST_AND_PORT.fullmatch(authority.rpartition("@")[2])
    if not match or int(match[2] or 0) > 65535:
        raise ValueError(authority)
    host = f"[{IPv6Address(match[1][1:-1])}]" if match[1][0] == "[" else _host_name(match[1])
    default = not match[2] or int(match[2]) == _DEFAULT_PORTS.get(scheme)
    return host if default else f"{host}:{int(match[2])}"


def _host_name(host: str) -> str:
    host = unquote(host).lower()
    if not host.isascii():
        import idna  # Python's own codec would turn straße.de into strasse.de, another site.

        host = idna.encode(host, uts46=True).decode()
    if not _HOST_NAME.fullmatch(host):
        raise ValueError(host)
    return host


def _escape(match: re.Match[str]) -> str:
    return _escaped(match[0])


@lru_cache(maxsize=1024)
def _escaped(found: str) -> str:
    if len(found) == 1:
        return quote(found, safe="")
    character = chr(int(found[1:], 16))
    return character if _UNRESERVED.match(character) else found.upper()


def _without_dots(path: str) -> str:
    if "/." not in path:
        return path or "/"
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)


def _parameters(query: str) -> str:
    return "&".join(filter(_is_kept, query.split("&")))


@lru_cache(maxsize=1024)
def _is_kept(parameter: str) -> bool:
    return bool(parameter) and not _TRACKING.match(parameter)
