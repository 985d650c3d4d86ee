"""What passes through the item pipelines."""

from dataclasses import InitVar, dataclass, field

from keywd_scrapy.corpus.records import Content, Visit
from keywd_scrapy.corpus.steps import Entry, pack
from keywd_scrapy.spiders.frontier import Task
from keywd_scrapy.text.page import Page


@dataclass(slots=True)
class Work:
    """A page on its way from the response to the library. One without a task is there already."""

    task: Task | None
    visit: Visit
    html: str = ""
    robots_tag: str = ""
    page: Page | None = None
    entry: Entry | None = None

    def packed(self) -> tuple[Visit, Content | None]:
        """The rows for the library."""
        if not self.page:
            return self.visit, None
        content = pack(self.visit.url, self.page, html=self.html, robots_tag=self.robots_tag)
        return self.visit._replace(content=content.digest), content


@dataclass
class PageItem:
    """A page as `-O items.jsonl` shows it: read alone, before the site's template is known."""

    url: str
    depth: int
    source: InitVar[Work]
    title: str = ""
    lang: str = ""
    text: str = field(default="", repr=False)
    links: list[dict[str, str]] = field(default_factory=list, repr=False)

    def __post_init__(self, source: Work) -> None:
        self.work = source  # no field, and so in no feed
