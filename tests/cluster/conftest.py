import pytest

from tests.support.spark import require_spark, standalone_cluster


@pytest.fixture(scope="module")
def started_cluster(tmp_path_factory):
    require_spark()
    with standalone_cluster(tmp_path_factory.mktemp("spark")) as cluster:
        yield cluster


@pytest.fixture
def cluster(started_cluster):
    started_cluster.fill_up()
    return started_cluster
