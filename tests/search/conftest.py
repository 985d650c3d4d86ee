from contextlib import ExitStack

import pytest

from keywd_scrapy.search.engine import Engine
from keywd_scrapy.search.local.store import open_index
from keywd_scrapy.search.opensearch.index import OpenSearchIndex
from tests.support.command import keywd
from tests.support.opensearch import opensearch
from tests.support.searching import ingest

PAGES = {
    "a.test/arbeit": ("de", "Lage der Betriebe", "Der Arbeitsmarkt in München erholt sich."),
    "a.test/markt": ("de", "Markt am Samstag", "Auf dem Markt gibt es Obst.\nRote Äpfel locken."),
    "a.test/blog/haus": ("de", "Wohnen", "Das rote Haus steht an der großen Straße."),
    "a.test/blog/marke": ("de", "Werbung", "Eine Marke braucht ein Markenzeichen, sagt Markus."),
    "shop.a.test/zelle": (
        "de",
        "Tabellen",
        "Die Breite einer Zelle folgt dem Inhalt: www.tab.test/x",
    ),
    "b.test:8080/land": ("de", "Südwesten", "Baden-Württemberg meldet COVID-19 per E-Mail."),
    "b.test:8080/kind": ("de", "Schule", "Die Kinder lernen C++ und fahren Fahrrad."),
    "c.test/kind": ("en", "Manners", "Kind people in München were running the cities."),
    "c.test/eleve": ("fr", "École", "La sécurité des élèves est l'affaire de l'État."),
    "c.test/data": ("zh", "数据库", "我们使用关系数据库管理系统保存文件。"),
    "c.test/count": ("zh", "统计", "这些数据来自仓库。"),
}
LINKS = {
    "a.test/arbeit": [{"url": "https://a.test/blog/haus", "anchor": "Immobilien"}],
    "a.test/markt": [{"url": "https://a.test/blog/haus", "anchor": "weiter"}],
}


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    records = [
        {"url": f"https://{name}", "lang": lang, "title": title, "text": text}
        | {"links": LINKS.get(name, [])}
        for name, (lang, title, text) in PAGES.items()
    ]
    return ingest(tmp_path_factory.mktemp("corpus"), records)


@pytest.fixture(scope="session", params=["embedded", "opensearch"])
def engine_for(request):
    """Gives a corpus folder's engine. Whatever uses it is tested on both back ends."""
    with ExitStack() as servers:

        def engine(folder):
            if request.param == "embedded":
                return Engine(open_index(folder))
            server = servers.enter_context(opensearch())
            keywd("export", "--corpus", folder, "--opensearch", server)
            return Engine(OpenSearchIndex(server))

        yield engine


@pytest.fixture(scope="session")
def engine(engine_for, corpus):
    return engine_for(corpus)
