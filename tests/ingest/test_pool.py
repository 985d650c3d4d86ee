import os
import signal
import time

from keywd_scrapy.ingest.pool import Pool


def square(number):
    if number == "hang":
        time.sleep(600)
    if number == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number


def test_results_come_in_order():
    with Pool(3) as pool:
        assert list(pool.map(square, range(2000), None)) == [n * n for n in range(2000)]


def test_a_task_that_hangs_or_crashes_costs_that_task_alone():
    tasks = [1, "crash", 2, "hang", *range(20), "crash"]
    with Pool(2, task_seconds=3) as pool:
        results = list(pool.map(square, tasks, lambda task, reason: reason))
    squares = [n * n for n in range(20)]
    assert results == [1, "crashed the parser", 4, "took over 3 s", *squares, "crashed the parser"]
