"""A real DokuWiki, filled with the demo's articles and crawled with no options."""

import json
import os
import shutil
import socket
import subprocess
import time
from datetime import UTC, datetime

import pytest

from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Kind, Page
from keywd_scrapy.resources import BUNDLED
from tests.support.command import exported, keywd

SETTINGS = {"title": "Talwiki", "lang": "de", "updatecheck": 0, "useacl": 0, "dnslookups": 0}
EDITED = datetime(2024, 3, 5, 12, tzinfo=UTC)


def demo_articles():
    for path in sorted((BUNDLED / "res/demo").glob("*/*.html")):
        page = readers.read(Page.received(path.as_uri(), path.read_bytes()))
        if path.parent.name not in ("abo", "druck") and page.kind is Kind.ARTICLE:
            yield path.parent.name, path.stem.replace("-", "_"), page


def fill(wiki, articles):
    lines = (f"$conf['{name}'] = {value!r};" for name, value in SETTINGS.items())
    (wiki / "conf/local.php").write_text("<?php " + "".join(lines) + "$conf['savedir'] = './data';")
    texts = {"start": "====== Talwiki ======\n"}
    for section, name, page in articles:
        paragraphs = (f"%%{block.text}%%" for block in page.blocks if block.main)
        texts[f"{section}/{name}"] = f"====== {page.title} ======\n" + "\n\n".join(paragraphs)
        if f"{section}/start" not in texts:
            texts["start"] += f"  * [[{section}:start|{section.title()}]]\n"
            texts[f"{section}/start"] = f"====== {section.title()} ======\n"
        texts[f"{section}/start"] += f"  * [[{section}:{name}|{page.title}]]\n"
    for name, text in texts.items():
        path = wiki / f"data/pages/{name}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        os.utime(path, (EDITED.timestamp(),) * 2)


@pytest.fixture
def wiki(tmp_path):
    if not (installed := os.environ.get("KEYWD_TEST_DOKUWIKI")):
        reason = "KEYWD_TEST_DOKUWIKI names no folder; .ci/dokuwiki makes one"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    folder = shutil.copytree(installed, tmp_path / "wiki", symlinks=True)
    fill(folder, demo_articles())
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    offline = ["-d", "allow_url_fopen=0", "-d", "disable_functions=fsockopen,stream_socket_client"]
    command = ["php", *offline, "-d", "error_reporting=1", "-S", "{}:{}".format(*address)]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not is_listening(address):
                time.sleep(0.05)
            yield "http://{}:{}/".format(*address)
        finally:
            server.terminate()


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def test_every_article_is_read_as_it_was_written(wiki, tmp_path):
    corpus = tmp_path / "out"
    keywd("crawl", wiki, "--corpus", corpus, "-s", "DOWNLOAD_DELAY=0", cwd=tmp_path)
    found = {d["title"]: d for d in exported(corpus) if d["kind"] == "article"}
    articles = list(demo_articles())
    assert len(articles) > 10
    assert found.keys() == {page.title for _, _, page in articles}
    for section, _, page in articles:
        document = found[page.title]
        assert (document["section"], document["tags"]) == (section.title(), [])
        assert document["modified"].startswith("2024-03-05")
        assert document["text"].split()[-5:] == page.text.split()[-5:]
    about = json.loads(keywd("about", "--json", "--corpus", corpus).stdout)
    assert not {"Talwiki", "Zuletzt", "txt"} & {keyword["term"] for keyword in about["keywords"]}
