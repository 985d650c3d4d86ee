"""Making sure that executors analyse a text as the driver would."""

from functools import cache
from pathlib import Path
from zipfile import ZipFile

from pyspark import SparkContext

from keywd_scrapy.corpus.duplicates import SKETCH_VERSION
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.resources import PROPERTIES
from keywd_scrapy.text.analysis import analyser_fingerprint
from keywd_scrapy.text.page import digest_of
from keywd_scrapy.text.readers import READER_VERSION
from keywd_scrapy.text.stopwords import stop_lists


@cache
def analyser_version() -> str:
    """Differs between two processes that would read one page differently."""
    return digest_of(analyser_fingerprint(), str(SKETCH_VERSION), str(READER_VERSION))


def ship_stop_lists(context: SparkContext, scratch: Path) -> None:
    """Give each executor's working folder a `res/` with the driver's stop lists."""
    properties = Path(PROPERTIES)
    with ZipFile(scratch / "res.zip", "w", strict_timestamps=False) as archive:
        archive.writestr(properties.name, "")  # without it, keywd would not look there
        for name, text in stop_lists().items():
            archive.writestr(name, text)
    context.addArchive(f"{(scratch / 'res.zip').as_uri()}#{properties.parent}")


def require_analyser(version: str) -> None:
    """Raise `KeywdError` on an executor whose `analyser_version` is not the driver's."""
    if analyser_version() != version:
        raise KeywdError("an executor has another keywd than the driver; install the same on all")
