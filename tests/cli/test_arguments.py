import pytest

from tests.support.command import keywd


@pytest.mark.parametrize(
    ("command", "code"), [(["export", "--corpus"], 1), (["ingest"], 2), (["crawl", "--config"], 2)]
)
def test_a_tilde_before_no_users_name_is_part_of_the_name(tmp_path, command, code):
    [line] = keywd(*command, "~old file", cwd=tmp_path, expect=code).stderr.splitlines()
    assert "~old file" in line
