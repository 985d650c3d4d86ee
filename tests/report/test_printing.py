from keywd_scrapy import Corpus, audit
from keywd_scrapy.rendering import Renderer
from tests.support.browser import chromium, watched_page


def test_the_audit_prints_as_its_to_do_list_alone(demo):
    with chromium() as app, watched_page(app, "file:") as page:
        page.goto((demo / "report/audit.html").as_uri())
        page.locator(".tasks .onward").first.click()
        assert page.locator("#missing-description[open]").is_visible()
        page.emulate_media(media="print")
        shown = [h.inner_text() for h in page.locator("h2:visible, nav:visible, h3:visible").all()]
    with Corpus.open(demo) as corpus:
        titles = [Renderer("de").say(task.title) for task in audit(corpus).tasks]
    assert shown == ["Was zu tun ist", *titles]
