import os

import pytest
from hypothesis import settings
from xdist.scheduler import LoadFileScheduling

from tests.support import command

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")

# The tests start Python hundreds of times. Without bytecode, each start compiles Scrapy anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.pop("COLUMNS", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads would spin on the other workers' cores


def pytest_configure(config):
    config.addinivalue_line("markers", "report: a test of crawling that looks at the report")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """The report takes most of a small crawl's time, so tests of crawling write it only in CI."""
    is_of_crawling = item.nodeid.startswith(("tests/crawl/", "tests/middlewares/"))
    is_wanted = os.environ.get("CI") or item.get_closest_marker("report")
    command.crawls_write_reports = bool(is_wanted or not is_of_crawling)


class _Scheduling(LoadFileScheduling):
    """A file's tests share their fixtures, and so a worker. So do all that need Spark's cluster."""

    def _split_scope(self, nodeid):
        return "cluster" if nodeid.startswith("tests/cluster/") else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return _Scheduling(config, log)


def pytest_xdist_auto_num_workers():
    """One more than there are cores, for the time in which tests wait for a delay or a browser."""
    return (os.cpu_count() or 1) + 1
