"""WARC files. `python -m tests.support.archives` packs the demo site into the sample archive."""

import gzip

from keywd_scrapy.resources import BUNDLED

SAMPLE_SITE = "https://erlenfurter-bote.example/"


def record(kind, url, block, content_type, date="2026-03-01T12:00:00Z", **more):
    """`Payload_Digest=…` adds the header `WARC-Payload-Digest`."""
    extra = "".join(f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in more.items())
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n"
        f"WARC-Record-ID: <urn:keywd:{kind}:{date}:{url}>\r\n{extra}"
        f"Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(url, body, status=200, headers=None, **options):
    """A response record. A body that is text goes in as UTF-8."""
    fields = {"Content-Type": "text/html; charset=utf-8", **(headers or {})}
    head = f"HTTP/1.1 {status} -\r\n" + "".join(f"{k}: {v}\r\n" for k, v in fields.items())
    message = f"{head}\r\n".encode() + (body.encode() if isinstance(body, str) else body)
    return record("response", url, message, "application/http; msgtype=response", **options)


def members(records):
    """Each record as a gzip member."""
    return [gzip.compress(one, mtime=0) for one in records]


def write_warc(path, records):
    path.write_bytes(b"".join(members(records) if path.suffix == ".gz" else records))
    return path


def demo_records():
    """The pages of the demo site that its robots.txt allows."""
    site = BUNDLED / "res/demo"
    names = sorted(path.relative_to(site).as_posix() for path in site.rglob("*.html"))
    allowed = (name for name in names if not name.startswith("abo/"))
    return [response(SAMPLE_SITE + name, (site / name).read_bytes()) for name in allowed]


if __name__ == "__main__":
    write_warc(BUNDLED / "res/demo.warc.gz", demo_records())
