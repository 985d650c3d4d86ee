"""One standalone master with two workers, and one finished job, for all tests here."""

import json
import random
from types import SimpleNamespace

import pytest

from keywd_scrapy.resources import BUNDLED
from tests.support.archives import SAMPLE_SITE, demo_records, members, record, response, write_warc
from tests.support.command import KEYWD, keywd
from tests.support.corpora import html_page, prose, reworded
from tests.support.office import write_docx, write_odt, write_xlsx, write_zip
from tests.support.pdfs import make_pdf
from tests.support.spark import require_spark, run_job, standalone_cluster

BLOG = "https://blog.example/"
BANNER = "Diesen Absatz wiederholt das Blog auf jeder Seite, obwohl er zu keinem Beitrag gehört."
TEASER = f'<article><h2><a href="/quoted">Ein Beitrag</a></h2><p>{prose(25)}</p></article>'
TAGS = '<meta property="article:tag" content="Hafen"><meta property="article:tag" content="Zoll">'
PAYWALL = '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>'
HARBOUR = "Der Containerhafen wächst. Im Containerhafen arbeiten die Kranführer auch in der Nacht."
PDF = {"Content-Type": "application/pdf"}
LINES = [
    {"id": name, "text": prose(name), "published": "5.3.2024", "authors": ["Jo Tal"], "Art": [1]}
    | {"names": [{"name": name, "type": "person"}]}
    for name in ("Anna Bergfeld", "Bergfeld")
]


def post(path, text, *links, head="", **options):
    return response(BLOG + path, html_page("Post", text, BANNER, links=links, head=head), **options)


def moved(path, target):
    return response(BLOG + path, "", 301, {"Location": BLOG + target})


def revisit(path, **headers):
    return record(
        "revisit", BLOG + path, b"", "application/http", "2026-06-01T12:00:00Z", **headers
    )


def tangle():
    """Copies of copies, in buckets that overflow, with canonical links of every kind."""
    rng, words = random.Random(1), prose(30, 29).split()
    texts = [" ".join(words[20 * n : 19 * n + 200]) for n in range(8)]
    texts += [reworded(prose(31 + n % 2), rng.choice([13, 19, 50]), n % 13) for n in range(30)]
    texts += [prose(40 + n % 16, 4) for n in range(20)]
    urls = [f"https://s{n}.example/{rng.choice(['', 'a', 'print'])}" for n in range(len(texts))]
    links = {n: rng.choice(urls[-24:]) for n in rng.sample(range(8, len(urls)), 24)}
    for n, (url, text) in enumerate(zip(urls, texts, strict=True)):
        head = f'<link rel="canonical" href="{links[n]}">' if n in links else ""
        yield response(url, html_page("Kopie", text, head=head))


@pytest.fixture(scope="session")
def archives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job") / "archives"
    folder.mkdir()
    unfollowed = '<meta name="robots" content="nofollow">'
    blog = [
        *(post(f"{n}", prose(n), f"/{n + 1}", "/older", "/print/1", SAMPLE_SITE) for n in range(6)),
        response(BLOG + "day", f"<title>Archiv</title><h1>Archiv</h1>{TEASER}"),
        response(BLOG + "quoted", html_page("Ein Beitrag", prose(25))),
        response(BLOG + "tagged", html_page("Containerhafen", HARBOUR, prose(26, 3), head=TAGS)),
        response(BLOG + "paid", html_page("Nur im Abo", prose(27, 2), head=PAYWALL)),
        post("print/1", reworded(prose(1))),
        post("mobile", prose(2)[: len(prose(2)) // 2], head='<link rel="canonical" href="/2">'),
        post(
            "guests",
            f"{prose(21)} Quastenflosser Dorsch",
            "/3",
            "https://spam.example/",
            head=unfollowed,
        ),
        post("4", prose(22), "https://far.example/", date="2026-04-01T12:00:00Z"),
        *(moved("older", "old"), moved("old", "mobile"), moved("x", "y"), moved("y", "x")),
        response(BLOG + "5", "gone", 404, date="2027-01-01T12:00:00Z"),
        response(BLOG + "empty", html_page("")),
        post("3", prose(23), date="2026-05-01T12:00:00Z", Truncated="length"),
        post("0", prose(24), date="2026-05-01T12:00:00Z"),
        revisit("0", Refers_To_Date="2026-03-01T12:00:00Z"),
        revisit("again", Refers_To_Target_URI=BLOG + "guests"),
        revisit("never", Payload_Digest="sha1:X"),
        response(BLOG + "plan", make_pdf("Der Plan liegt aus."), 200, PDF),
    ]
    write_warc(folder / "blog [1].warc", blog)
    write_warc(folder / "tangle.warc.gz", tangle())
    *whole, last = members(demo_records())
    (folder / "news.warc.gz").write_bytes(b"".join(whole) + last[:200])
    (folder / "junk.warc").write_bytes(b"no archive")
    (folder / "own.jsonl").write_text("\n".join(map(json.dumps, LINES)), encoding="utf-8")
    rows = [["id", "Inhalt", "tags"], ["row", prose(60), "Bau; Verkehr"]]
    write_xlsx(folder / "table.xlsx", {"Texte": rows})
    (folder / "logo.png").touch()
    return folder


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    require_spark()
    with standalone_cluster(tmp_path_factory.mktemp("spark")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def job(cluster, archives):
    """A job during which a worker dies, and the corpus `local` of the same input."""
    folder = archives.parent
    (folder / "res").mkdir()
    (folder / "res/keywd.properties").write_text("seeds = demo\ndepth = 1\n", encoding="utf-8")
    stop_words = (BUNDLED / "res/stopwords.txt").read_text(encoding="utf-8") + "\nQuastenflosser\n"
    (folder / "res/stopwords.txt").write_text(stop_words, encoding="utf-8")
    (folder / "more").mkdir()
    (folder / "more/lost.warc").symlink_to("nowhere")
    write_docx(folder / "more/a.docx", f"<w:p><w:r><w:t>{prose(61)}</w:t></w:r></w:p>")
    write_odt(folder / "more/a.odt", f"<text:p>{prose(64)}</text:p>")
    files = {"a.md": f"---\ntags: [Rat]\n---\n{prose(62)}", "b.csv": f'text\n"{prose(63)}"'}
    write_zip(folder / "more/a.zip", files)
    inputs = ["archives", "more", "--pdf"]
    command = [*KEYWD, "cluster", *inputs, "--master", cluster.url, "--out", "out [1]"]
    code, messages = run_job(cluster, command, kill_at="texts", cwd=folder)
    assert code == 0, messages
    keywd("ingest", *inputs, "--no-report", "--corpus", "local", cwd=folder, expect=1)
    return SimpleNamespace(folder=folder, out=folder / "out [1]", command=command, said=messages)
