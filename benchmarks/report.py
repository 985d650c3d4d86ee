"""The report's time, memory and size for made-up sites of growing size."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.ingest import made_up_site
from benchmarks.processes import measure
from tests.support.command import KEYWD, exported, keywd

SIZES = (1_000, 10_000)


def figures(archive: Path, pages: int) -> dict[str, float]:
    """What `keywd report` costs and writes, and costs again with nothing to write.

    Beside it stands what the ingest of the same pages costs, an audit, and one page's gaps.
    """
    with TemporaryDirectory() as name:
        ingest = measure([*KEYWD, "ingest", archive, "--no-report", "--corpus", name])
        report = measure([*KEYWD, "report", "--corpus", name])
        again = measure([*KEYWD, "report", "--corpus", name])
        audit = measure([*KEYWD, "audit", "--corpus", name])
        gaps = measure([*KEYWD, "gaps", "https://site.example/5", "--corpus", name])
        sizes = [path.stat().st_size for path in Path(name, "report").iterdir()]
        return {
            "ingest CPU s": ingest.cpu,
            "report CPU s": report.cpu,
            "again CPU s": again.cpu,
            "memory MB": report.memory,
            "audit CPU s": audit.cpu,
            "audit MB": audit.memory,
            "gaps CPU s": gaps.cpu,
            "kB a page": sum(sizes) / pages / 1e3,
            "overview kB": Path(name, "index.html").stat().st_size / 1e3,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/pages.warc.gz")
    parser.add_argument("--sizes", type=int, nargs=2, default=SIZES, metavar="PAGES")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        keywd("ingest", arguments.data / "text/pages.warc.gz", "--no-report", "--corpus", folder)
        texts = [document["text"] for document in exported(folder) if document["lang"] == "de"]
        small, large = (
            {"pages": size} | figures(made_up_site(Path(folder), texts, size), size)
            for size in arguments.sizes
        )
    for name in small:
        print(f"{name:14}{small[name]:10,.1f}{large[name]:10,.1f}{large[name] / small[name]:7.1f}×")


if __name__ == "__main__":
    main()
