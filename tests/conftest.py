import os

from hypothesis import settings
from xdist.scheduler import LoadFileScheduling

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")

# The tests start Python hundreds of times. Without bytecode, each start compiles Scrapy anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.pop("COLUMNS", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads would spin on the other workers' cores


class _Scheduling(LoadFileScheduling):
    """A file's tests share their fixtures, and so a worker. So do all that need Spark's cluster."""

    def _split_scope(self, nodeid):
        return "cluster" if nodeid.startswith("tests/cluster/") else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return _Scheduling(config, log)
