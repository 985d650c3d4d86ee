import os
import re
import signal
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest

from keywd_scrapy.ingest import pool as pool_module
from keywd_scrapy.ingest.pool import InProcess, Pool


def square(number):
    if number == "hang":
        time.sleep(600)
    if number == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number


def test_results_come_in_order():
    with Pool(3) as pool:
        assert list(pool.map(square, range(2000), None)) == [n * n for n in range(2000)]


def fail_once(task):
    marker, fault = task
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), fault)
    return "read"


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_task_whose_worker_is_killed_or_suspended_is_tried_again(tmp_path, fault):
    with Pool(1, task_seconds=1) as pool:
        tasks = [(tmp_path / name, fault) for name in "ab"]
        assert list(pool.map(fail_once, tasks, lambda task, reason: reason)) == ["read"] * 2


def test_time_in_which_the_job_does_not_run_is_not_held_against_a_task(monkeypatch):
    clock, stops = [0.0], []

    def wait_suspended(pipes, seconds):
        if len(stops) == 3:
            return pipes
        clock[0] += 100
        stops.append(seconds)
        return []

    monkeypatch.setattr(pool_module, "wait", wait_suspended)
    monkeypatch.setattr(pool_module, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    with Pool(1) as pool:
        assert list(pool.map(time.sleep, [0.2], lambda task, reason: reason)) == [None]


def process_id(_):
    return os.getpid()


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        pool = Pool(64)
    with pool:
        assert len(set(pool.map(process_id, range(64 * 8), None))) == 61


def test_a_task_that_hangs_or_crashes_costs_that_task_alone():
    tasks = [1, "crash", 2, "hang", *range(20), "crash"]
    with Pool(2, task_seconds=1) as pool:
        results = list(pool.map(square, tasks, lambda task, reason: reason))
    squares = [n * n for n in range(20)]
    assert results == [1, "crashed the parser", 4, "took over 1 s", *squares, "crashed the parser"]


def test_without_processes_a_task_that_hangs_costs_that_task_alone():
    def match(text):
        with suppress(Exception):
            return bool(re.fullmatch("(a+)+", text)), os.getpid()

    results = InProcess(task_seconds=0.1).map(match, ["a" * 99 + "b", "a"], lambda _, why: why)
    assert list(results) == ["took over 0.1 s", (True, os.getpid())]
