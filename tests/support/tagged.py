"""A made-up blog whose tags can be learned: one for each subject, and one for a word."""

from tests.support.articles import write_articles
from tests.support.topics import article

TAGS = {"sport": "Ballspiele", "space": "Weltraum", "garden": "Grüner Daumen", "money": "Finanzen"}


def posts(each=12):
    """Records, oldest first. No text names its subject's tag; a third name Hamburg and have it."""
    found = []
    for n in range(each):
        for subject, tag in TAGS.items():
            title, text = article(subject, n, extra=["Hamburg"] * 2 * (n % 3 == 0))
            tags = (tag, *["Hamburg"] * ("Hamburg" in text))
            day = f"{2020 + n // 12}-{1 + n % 12:02}-{1 + len(found) % 4:02}"
            url = f"https://blog.test/{subject}/{n}"
            found.append({"url": url, "title": title, "text": text, "tags": tags, "published": day})
    return found


def untagged(subject, seed=100, **options):
    title, text = article(subject, seed, **options)
    return {"url": f"https://blog.test/new/{subject}", "title": title, "text": text}


def write_blog(folder, *more):
    return write_articles(folder, [*posts(), *more])
