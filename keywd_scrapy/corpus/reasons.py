"""Why a URL gave no page. The report and the summary group by these words."""

EXCLUDED = "excluded by the configuration"
PAGE_LIMIT = "past max_pages"
TRAP = "like many that gave no page"
FORBIDDEN = "forbidden by robots.txt"
NOINDEX = "marked noindex"
NO_TEXT = "no main text"
NOT_HTML = "not HTML"
PDF = "a PDF file"
NO_LISTING = "not a feed or sitemap"
PRIVATE = "a private address"
TOO_LARGE = "larger than DOWNLOAD_MAXSIZE"
DROPPED = "dropped by a pipeline or middleware"
FILTERED = "filtered out by a spider middleware"
WALL = "the site wants consent or a login"
UNLINKED = "no longer linked"

OFF_SITE = "redirects to another site"
BAD_REDIRECT = "redirects to no web address"
REDIRECT_LOOP = "too many redirects"

UNKNOWN_HOST = "unknown host"
REFUSED = "connection refused"
TIMEOUT = "slower than DOWNLOAD_TIMEOUT"
CERTIFICATE = "no trusted TLS connection"
BROKEN = "broken connection or response"
SITE_DOWN = "the site stopped answering"
MAINTENANCE = "redirects to a maintenance page"
EMPTY = "answered with an empty page"
NOTICE = "answered with a notice"
STUB = "answered with only the start of its text"
LONG_WAIT = "the site asks for too long a wait"
BROWSER = "the browser failed on it"
PROCESSING_ERROR = "error while processing"


def status(code: int) -> str:
    """The reason for an HTTP status."""
    return f"HTTP {code}"


def no_robots(cause: str) -> str:
    """The reason for every URL of a host whose rules cannot be read."""
    return f"robots.txt unreachable: {cause}"
