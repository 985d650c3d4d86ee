import os
import socket
import subprocess
import sys
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from tests.support.command import keywd
from tests.support.spark import ENVIRONMENT, FOR_TINY_JOBS, require_spark


def refusal(*arguments, expect=1, **environment):
    require_spark()
    environment = os.environ | ENVIRONMENT | FOR_TINY_JOBS | environment
    return keywd("cluster", *arguments, expect=expect, env=environment).stderr.splitlines()


def test_without_the_extra(tmp_path):
    code = "import sys, keywd_scrapy.cli as c; sys.modules['pyspark'] = None; sys.exit(c.main())"
    command = [sys.executable, "-c", code, "cluster", "demo", "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert "keywd[spark]" in line


def test_without_java(tmp_path):
    [line] = refusal("demo", "--master", "local", "--out", tmp_path, JAVA_HOME=str(tmp_path))
    assert "needs Java 17" in line


def test_without_a_master_at_the_address(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        master = f"spark://127.0.0.1:{deaf.getsockname()[1]}"
        [line] = refusal("demo", "--master", master, "--out", tmp_path)
    assert f"no Spark master answers at {master}" in line


@pytest.mark.parametrize("master", [(), ("--master", "spark")])
def test_without_a_master_url(tmp_path, master):
    [line] = refusal("demo", *master, "--out", tmp_path, expect=2)
    assert "spark://HOST:PORT" in line


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "documents").write_text("mine", encoding="utf-8")
    assert "holds other files" in refusal("demo", "--master", "local", "--out", tmp_path)[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["documents"]


def test_java_has_its_extension_on_windows():
    require_spark()
    from keywd_scrapy.cluster.session import java_program

    assert str(java_program(PureWindowsPath(r"C:\jdk 17"))) == r"C:\jdk 17\bin\java.exe"
    assert str(java_program(PurePosixPath("/opt/jdk"))) == "/opt/jdk/bin/java"
