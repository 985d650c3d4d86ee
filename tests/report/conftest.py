import json

import pytest

from tests.support.command import keywd

MARKUP = """<img src=x onerror=alert(1)> "a" 'b' \\N &amp; </script>{{ 1 }}"""


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's corpus folder, with its report in German."""
    folder = tmp_path_factory.mktemp("demo")
    keywd("crawl", "demo", "--corpus", folder)
    return folder


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def odd(tmp_path_factory):
    """A corpus folder with odd titles, ids, links and languages, and its report in English."""
    links = [{"url": url, "anchor": MARKUP} for url in ("javascript:alert(1)", "https://b.test/")]
    records = [
        {"url": "https://a.test/", "title": MARKUP, "text": f"Der Hafen {MARKUP}", "links": links},
        {"id": "javascript:alert(2)", "text": "😀 Der Hafen wächst.\n😀😀 Die Häfen ruhen."},
        {"id": "../../x", "title": "=1+1", "text": "Der Leuchtturm steht auf der Düne."},
        {"url": "file:///tmp/a.txt", "text": "Kaupungin satama kasvaa nopeasti.", "lang": "fi"},
        {
            "id": "zh",
            "title": "中央银行",
            "text": "中央银行今天宣布降低利率，中央银行表示经济稳定。",
        },
        {"id": "no words", "text": "1 2 3"},
    ]
    folder = tmp_path_factory.mktemp("odd")
    source = folder / "odd.jsonl"
    source.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    keywd("ingest", source, "--corpus", folder / "corpus", "-s", "KEYWD_REPORT_LANGUAGE=en")
    return folder / "corpus"
