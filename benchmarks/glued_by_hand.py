"""The script that a user would write instead of keywd: warcio, trafilatura and YAKE."""

import json
import sys
from pathlib import Path

import trafilatura
import yake
from warcio.archiveiterator import ArchiveIterator


def main(lang: str, path: str) -> None:
    """Print each page's URL, text and ten keywords."""
    extractor = yake.KeywordExtractor(lan=lang, n=3, top=10)
    with Path(path).open("rb") as archive:
        for record in ArchiveIterator(archive):
            if record.rec_type == "response":
                url = record.rec_headers.get_header("WARC-Target-URI")
                html = record.content_stream().read()
                text = trafilatura.extract(html, include_comments=False) or ""
                keywords = [term for term, _ in extractor.extract_keywords(text)]
                print(json.dumps({"url": url, "text": text, "keywords": keywords}))


if __name__ == "__main__":
    main(*sys.argv[1:])
