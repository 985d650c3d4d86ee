import os
import socket
import ssl
import subprocess

import pytest

from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.search.opensearch.index import OpenSearchIndex
from keywd_scrapy.search.opensearch.server import PASSWORD, USER, Server
from tests.support.command import keywd
from tests.support.corpora import html_page, make_corpus, prose
from tests.support.server import Reply, redirect, serve

MAPPING = "/keywd/_mapping"


@pytest.mark.parametrize(
    ("address", "url", "alias"),
    [
        ("http://127.0.0.1:9200", "http://127.0.0.1:9200", "keywd"),
        (" HTTPS://Search.Example/ ", "https://search.example", "keywd"),
        ("http://[::1]:9200/news_2/", "http://[::1]:9200", "news_2"),
        ("https://search.example/behind/proxy/news", "https://search.example/behind/proxy", "news"),
    ],
)
def test_an_address_names_a_server_and_an_alias(address, url, alias):
    assert Server.at(address) == Server(url, alias)


@pytest.mark.parametrize(
    "address",
    [
        "",
        "secret:9200",
        "ftp://secret",
        "http://ada:secret",
        "http://ada:secret@a.example",
        "http://ada:secret/#?@a.example",
        "http://a.example/?password=secret",
        "http://a.example/secret*",
        "http://a.example/secret,other",
        "http://a.example/_secret",
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(address):
    with pytest.raises(UsageError) as refusal:
        Server.at(address)
    assert "secret" not in str(refusal.value)


def test_credentials_come_as_a_pair_and_stay_out_of_sight(monkeypatch):
    monkeypatch.setenv(USER, "ada")
    with pytest.raises(UsageError, match="set both"):
        Server.at("https://a.example")
    monkeypatch.setenv(PASSWORD, "secret")
    server = Server.at("https://a.example")
    assert server.authorization == "Basic YWRhOnNlY3JldA=="
    assert "YWRh" not in f"{server} {server!r}"


@pytest.mark.parametrize("command", [["export"], ["search", "Haus"], ["serve", "--port", "0"]])
def test_an_unreachable_server_gives_one_line_at_once(tmp_path, command):
    make_corpus(tmp_path, {"https://a.example/": html_page("Haus", prose(1))})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        done = keywd(*command, "--corpus", tmp_path, "--opensearch", url, expect=1)
    (line,) = done.stderr.splitlines()
    assert line.startswith(f"keywd: cannot reach {url}: Connection refused; start OpenSearch")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply("{}"), "has no corpus; load one: keywd export --opensearch http"),
        (Reply('{"error": {"type": "security", "reason": "ada"}}', 403), f"set {USER}"),
        (Reply("Unauthorized", 401), f"set {USER}"),
        (Reply("<html>Welcome</html>"), "does not answer like OpenSearch"),
        (Reply('{"ok": true}'), "does not answer like OpenSearch"),
        (redirect("/elsewhere"), r"does not answer like OpenSearch \(HTTP 302\)"),
    ],
)
def test_a_wrong_answer_says_what_to_do(reply, message):
    with serve({MAPPING: reply}) as site, pytest.raises(KeywdError, match=message) as failure:
        OpenSearchIndex(Server.at(site.url()))
    assert "ada" not in str(failure.value)
    assert len(site.requests) == 1


def test_tls_is_verified(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test"
    make += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serve({MAPPING: Reply("{}")}, tls=tls) as site:
        command = ("search", "Haus", "--opensearch", site.url())
        assert "no trusted TLS connection" in keywd(*command, expect=1).stderr
        assert not site.requests
        trusting = os.environ | {"SSL_CERT_FILE": str(certificate)}
        assert "has no corpus" in keywd(*command, expect=1, env=trusting).stderr
