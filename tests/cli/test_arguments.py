from tests.support.command import keywd


def test_a_tilde_before_no_users_name_is_part_of_the_folders_name(tmp_path):
    [line] = keywd("export", "--corpus", "~old corpus", cwd=tmp_path, expect=1).stderr.splitlines()
    assert "~old corpus" in line
