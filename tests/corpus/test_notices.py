import pytest

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.notices import Answer, doubtful_among, judge, judge_together
from tests.support.corpora import html_page, parse_html, prose

OFFER = "Mit einem Zugang geht der Text an dieser Stelle weiter."


def page(name, *paragraphs):
    return parse_html(html_page(f"Seite {name}", *paragraphs, links=["/"]), f"http://a.test/{name}")


def cut(name, *paragraphs):
    old = page(name, prose(name, 2), prose(f"{name} 2"))
    return Answer(old.url, old, page(name, *(p.format(prose(name, 2)) for p in paragraphs)))


def test_one_page_that_is_shortened_is_the_page_itself():
    jobs = cut("a", "{}", "Zurzeit sind bei uns leider keine Stellen frei.")
    assert (judge(jobs.old, jobs.new), judge_together([jobs], 20, [])) == ("", {})


def test_a_text_that_breaks_off_is_a_stub():
    _, old, new = cut("a", "{} Und dann kam der …")
    assert judge(old, new) == reasons.STUB


@pytest.mark.parametrize(
    ("paragraphs", "checked"), [(("{}", OFFER), 20), ((OFFER, "{}"), 4), (("{}",), 4)]
)
def test_pages_that_are_cut_alike_are_stubs(paragraphs, checked):
    answers = [cut(name, *paragraphs) for name in "ab"]
    assert judge_together(answers, checked, []) == {a.url: reasons.STUB for a in answers}


def test_one_long_text_at_three_addresses_is_doubtful():
    pages = [page(name, prose("wall")) for name in "abc"]
    assert doubtful_among([*pages, page("d", prose("d"))], 0) == {each.url for each in pages}
