import csv
import json

import pytest

from tests.support.command import keywd
from tests.support.tagged import untagged, write_blog
from tests.support.topics import article

SPACE = article("space", 99)[1]


@pytest.fixture(scope="module")
def blog(tmp_path_factory):
    return write_blog(tmp_path_factory.mktemp("blog"), untagged("garden"))


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "draft.txt").write_text(SPACE, encoding="utf-8")
    return tmp_path / "draft.txt"


def test_a_draft_gets_its_tags_and_a_line_on_trust(blog, draft):
    done = keywd("tags", draft, "--corpus", blog)
    assert done.stdout.endswith("draft.txt: Weltraum\n")
    assert "12 newest tagged articles" in done.stderr
    assert "Weltraum: as on “Rakete und" in keywd("tags", draft, "--why", "--corpus", blog).stdout


def test_the_untagged_articles_as_json_lines(blog):
    (line,) = keywd("tags", "--format", "jsonl", "--corpus", blog).stdout.splitlines()
    row = json.loads(line)
    assert row["id"] == "https://blog.test/new/garden"
    assert [(tag["tag"], tag["new"]) for tag in row["tags"]] == [("Grüner Daumen", False)]
    done = keywd("tags", "--where", "Rakete", "--corpus", blog)
    assert not done.stdout and "No article is without tags" in done.stderr


def test_each_row_of_a_table_keeps_its_place(blog, tmp_path):
    path = tmp_path / "drafts.csv"
    path.write_text(f"id;text\r\na;{SPACE}\r\nb;\r\nc;{SPACE}\r\n", encoding="utf-8-sig")
    printed = keywd("tags", path, "--format", "csv", "--corpus", blog).stdout
    rows = [(row["id"], row["tags"]) for row in csv.DictReader(printed.splitlines())]
    assert rows == [("a", "Weltraum"), ("b", ""), ("c", "Weltraum")]


def test_without_a_corpus_it_takes_the_list_or_says_that_it_gives_keywords(draft, tmp_path):
    done = keywd("tags", draft, cwd=tmp_path)
    assert "Rakete (new)" in done.stdout and "these are the best keywords" in done.stderr
    (tmp_path / "res").mkdir()
    (tmp_path / "res/tags.txt").write_text("Raumfahrt = Rakete\nGarten", encoding="utf-8")
    assert keywd("tags", draft, cwd=tmp_path).stdout.endswith(": Raumfahrt (new)\n")
    assert not (tmp_path / "output").exists()


def test_a_corpus_that_was_named_must_exist(draft, tmp_path):
    assert "corpus" in keywd("tags", draft, "--corpus", tmp_path / "typo", expect=1).stderr


def test_a_removed_pages_tag_is_left_in_no_file(tmp_path):
    write_blog(tmp_path, untagged("garden") | {"tags": ("Geheimsache",)})
    keywd("tags", "--corpus", tmp_path)
    assert (tmp_path / "tags.zip").exists()
    keywd("remove", "/new/garden", "--corpus", tmp_path)
    assert not (tmp_path / "tags.zip").exists()
    assert not [f for f in tmp_path.rglob("*") if f.is_file() and b"Geheimsache" in f.read_bytes()]


def test_a_drafts_file_name_is_no_title(blog, tmp_path):
    for name in ("Rakete.txt", "x.txt"):
        (tmp_path / name).write_text("Der Stadtrat tagt.")
    done = keywd("tags", tmp_path, "--limit", "3", "--format", "jsonl", "--corpus", blog)
    one, other = (json.loads(line)["tags"] for line in done.stdout.splitlines())
    assert one == other
