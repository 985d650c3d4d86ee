import pytest

from tests.support.articles import write_articles
from tests.support.browser import chromium, watched_page
from tests.support.reports import dead_links, report, table, texts
from tests.support.tagged import posts, untagged

MARKUP = '=<img src=x onerror="alert(1)">'
FURTHER = {
    "space/0": ["Open Data", "Open Aid", "Jahrgang 2020"],
    "space/1": ["Offene Daten", "Open Data", "Jahrgang 2021"],
    "space/2": ["opendata", "open-data", "Open Data Day"],
    "sport/0": [
        "USA",
        "Open Government Partnership",
        "OGP",
        "Wikimedia",
        "Transparenz",
        "Transparency",
        "Wikipedia",
    ],
    "sport/1": ["Vereinigte Staaten", "Wikipedia", "Transparency", MARKUP],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    records = posts()
    for record in records:
        name = record["url"].removeprefix("https://blog.test/")
        record["tags"] += tuple(FURTHER.get(name, ()))
        if name == "money/3":
            record["tags"] = ("Hamburg",)
    folder = write_articles(tmp_path_factory.mktemp("care"), [*records, untagged("garden")])
    report(folder)
    return folder


def test_each_tag_has_its_count_and_its_course(folder):
    rows = {row["tag"]: row for row in table(folder, "tags")}
    space, data = rows["Weltraum"], rows["Open Data"]
    assert (space["articles"], space["first"], space["last"]) == ("12", "2020-01-02", "2020-12-02")
    assert sum(int(count) for name, count in space.items() if name[0].isdigit()) == 12
    assert (data["articles"], data["other_spellings"]) == ("3", "open-data")


def test_tags_that_mean_the_same(folder):
    pairs = {(*sorted([r["tag"], r["other_tag"]]), r["why"]) for r in table(folder, "tags-same")}
    assert pairs == {
        ("Open Data", "opendata", "spelling"),
        ("Offene Daten", "Open Data", "likeness"),
        ("Transparency", "Transparenz", "likeness"),
        ("USA", "Vereinigte Staaten", "name"),
        ("OGP", "Open Government Partnership", "name"),
    }


def test_an_article_lacks_the_tag_of_its_neighbours(folder):
    rows = [(row["url"], row["tag"]) for row in table(folder, "tags-missing")]
    assert [row for row in rows if row[1] != "Hamburg"] == [
        ("https://blog.test/money/3", "Finanzen")
    ]


def test_frequent_subjects_without_a_tag(folder):
    subjects = [row["subject"] for row in table(folder, "tags-subjects")]
    assert "Rakete" in subjects and "Hamburg" not in subjects


def test_the_page_comes_and_goes_with_the_tags(folder, tmp_path):
    assert "Tags" in texts(folder / "index.html", "nav a") and not dead_links(folder)
    report(write_articles(tmp_path, posts(2)))
    assert (tmp_path / "report/tags.html").exists()
    report(write_articles(tmp_path, [post | {"tags": ()} for post in posts(2)]))
    assert "Tags" not in texts(tmp_path / "index.html", "nav a")
    assert not list(tmp_path.glob("report/tags*"))


@pytest.mark.parametrize("width", [1200, 360])
def test_the_page_in_a_browser(folder, width):
    size = {"width": width, "height": 800}
    with chromium() as browser, watched_page(browser, folder.as_uri(), viewport=size) as page:
        page.goto((folder / "index.html").as_uri())
        page.get_by_role("link", name="Tags", exact=True).click()
        page.get_by_label("Filter by tag").fill("img")
        assert page.locator("#tags tbody tr:visible td").first.inner_text().strip() == MARKUP
        assert page.evaluate("document.documentElement.scrollWidth") <= width
