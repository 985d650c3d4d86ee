"""The fastest script that a user could write instead of keywd: fastwarc, resiliparse, yake-rust."""

import json
import sys
from pathlib import Path

from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from yake_rust import Yake


def main(lang: str, path: str) -> None:
    """Print each page's URL, text and ten keywords."""
    extractor = Yake(language=lang, ngrams=3)
    with Path(path).open("rb") as archive:
        for record in ArchiveIterator(archive, record_types=WarcRecordType.response):
            body = record.reader.read()
            html = bytes_to_str(body, record.http_charset or detect_encoding(body))
            text = extract_plain_text(html, main_content=True)
            keywords = [term for term, _ in extractor.get_n_best(text, n=10)]
            url = record.headers["WARC-Target-URI"]
            print(json.dumps({"url": url, "text": text, "keywords": keywords}))


if __name__ == "__main__":
    main(*sys.argv[1:])
