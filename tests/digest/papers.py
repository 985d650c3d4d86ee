"""Loopback newspapers with feeds."""

from email.utils import formatdate

from tests.support.corpora import html_page, prose
from tests.support.server import Reply

HOUR, DAY = 3600, 86_400


class Paper:
    """A site whose feed lists its latest articles."""

    def __init__(self, site, window=5):
        self.site, self.listed, self._window = site, {}, window
        self.is_down = False
        self.feed = site.url("/feed")
        answer = site.reply_to
        site.reply_to = lambda request: Reply("", 503) if self.is_down else answer(request)
        site.pages["/feed"] = self._feed

    def publish(self, path, moment, text=None, title=None):
        """Returns the article's URL."""
        self.write(path, text, title)
        self.listed[path] = moment
        return self.site.url(path)

    def write(self, path, text=None, title=None):
        self.site.pages[path] = html_page(title or f"Meldung {path[1:]}", text or prose(path, 5))

    def move(self, old, new, answer):
        self.site.pages[new], self.site.pages[old] = self.site.pages[old], answer
        self.listed = {new if path == old else path: when for path, when in self.listed.items()}

    def _feed(self, request):
        items = "".join(
            f"<item><link>{path}</link><pubDate>{formatdate(moment, usegmt=True)}</pubDate></item>"
            for path, moment in list(self.listed.items())[-self._window :]
        )
        return f'<rss version="2.0"><channel><title>Blatt</title>{items}</channel></rss>'
