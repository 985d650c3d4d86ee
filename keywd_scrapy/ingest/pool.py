"""A process pool in which a task that hangs or crashes costs that task alone.

The standard library's pools lose every task in flight when a worker dies, and cannot end one.
pebble's workers share a pipe and its lock, so that killing one can stall them all.
"""

import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from multiprocessing.connection import Connection, wait
from threading import current_thread, main_thread
from typing import Any, NoReturn, Self, TypeVar

from keywd_scrapy.lang.stopwords import StopLists, stop_lists, use_stop_lists

TASK_SECONDS = 30
MAX_WORKERS_ON_WINDOWS = 61
"""Windows cannot wait for more pipes at once."""
_SUSPENDED_FROM = 1
"""A deadline that is noticed so many seconds late has passed while the job was not running."""
_CHUNK = 8
_MAX_AHEAD = 64
"""How many chunks of results may pile up behind a slow task."""

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_Numbered = tuple[int, Any]
# Forking spares each worker its imports, but is safe only on Linux.
_context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


class InProcess:
    """A pool without processes. A task that hangs is ended, but one that crashes ends the run."""

    def __init__(self, task_seconds: float = TASK_SECONDS) -> None:
        self._task_seconds = task_seconds

    def map(
        self,
        function: Callable[[_Task], _Result],
        tasks: Iterable[_Task],
        on_loss: Callable[[_Task, str], _Result],
        chunk: int = _CHUNK,
    ) -> Iterator[_Result]:
        """The results in order. `on_loss` gives that of a task that hung."""
        for task in tasks:
            try:
                with _cpu_limit(self._task_seconds):
                    result = function(task)
            except _Overdue:
                result = on_loss(task, f"took over {self._task_seconds:g} s")
            yield result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


class Pool:
    """Up to `size` worker processes, started when there is work and ended with the `with` block."""

    def __init__(self, size: int, task_seconds: float = TASK_SECONDS) -> None:
        if sys.platform == "win32":
            size = min(size, MAX_WORKERS_ON_WINDOWS)
        self._workers = [_Worker(task_seconds) for _ in range(size)]

    def map(
        self,
        function: Callable[[_Task], _Result],
        tasks: Iterable[_Task],
        on_loss: Callable[[_Task, str], _Result],
        chunk: int = _CHUNK,
    ) -> Iterator[_Result]:
        """The results in order. `on_loss` gives that of a task that hung or crashed twice.

        The first time may have been no fault of the task: a worker killed, or the job suspended.
        A worker is sent `chunk` tasks at a time.
        """
        numbered = enumerate(tasks)
        results: dict[int, _Result] = {}
        for number in count():
            while number not in results:
                self._hand_out(
                    function, numbered, chunk if len(results) < chunk * _MAX_AHEAD else 0
                )
                if not (busy := [worker for worker in self._workers if worker.tasks]):
                    return
                patience = min(worker.deadline for worker in busy) - time.monotonic()
                ready = wait([worker.pipe for worker in busy], max(patience, 0))
                for worker in busy:
                    results.update(worker.collect(worker.pipe in ready, on_loss))
            yield results.pop(number)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers:
            worker.stop()

    def _hand_out(
        self, function: Callable[..., Any], tasks: Iterator[_Numbered], size: int
    ) -> None:
        for worker in self._workers:
            if not worker.tasks and (batch := list(islice(tasks, size))):
                worker.assign(function, batch)


def default_workers() -> int:
    """One for each core. At least two, so that a page that crashes the parser ends no run."""
    return max(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, 2)


def pool_of(workers: int) -> Pool | InProcess:
    """A pool with so many workers. A single one is this process."""
    return Pool(workers) if workers > 1 else InProcess()


class _Overdue(BaseException):
    """No `Exception`, so that a task's own handlers let it pass."""


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    """Raises `_Overdue`, wherever Python has signals: in the main thread, and not on Windows."""
    if sys.platform == "win32" or current_thread() is not main_thread():
        yield
        return

    def interrupt(*_: object) -> NoReturn:
        raise _Overdue

    earlier = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


class _Worker:
    """One process, and the tasks whose results it still owes."""

    pipe: Connection

    def __init__(self, task_seconds: float) -> None:
        self.tasks: deque[_Numbered] = deque()
        self.deadline = 0.0
        self._task_seconds = task_seconds
        self._process: Any = None
        self._is_second_try = False

    def assign(self, function: Callable[..., Any], tasks: Iterable[_Numbered]) -> None:
        if not (self._process and self._process.is_alive()):
            self.stop()
            self._start()
        self._function, self.tasks = function, deque(tasks)
        with suppress(OSError):  # `collect` finds that the process has died
            self.pipe.send((function, [task for _, task in self.tasks]))
        self.deadline = time.monotonic() + self._task_seconds

    def collect(self, ready: bool, on_loss: Callable[[Any, str], Any]) -> list[_Numbered]:
        """The result of the oldest task, if it has come or is lost."""
        if not ready:
            if time.monotonic() > self.deadline + _SUSPENDED_FROM:
                self.deadline = time.monotonic() + self._task_seconds
            overdue = time.monotonic() > self.deadline and not self.pipe.poll()
            return self._lose(on_loss, f"took over {self._task_seconds:g} s") if overdue else []
        try:
            result = self.pipe.recv()
        except (EOFError, OSError):
            return self._lose(on_loss, "crashed the parser")
        self.deadline, self._is_second_try = time.monotonic() + self._task_seconds, False
        return [(self.tasks.popleft()[0], result)]

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self.pipe.close()
        self._process = None

    def _start(self) -> None:
        self.pipe, theirs = _context.Pipe()
        self._process = _context.Process(
            target=_serve, args=(theirs, self.pipe, stop_lists()), daemon=True
        )
        self._process.start()
        theirs.close()

    def _lose(self, on_loss: Callable[[Any, str], Any], reason: str) -> list[_Numbered]:
        lost = [self.tasks.popleft()] if self._is_second_try else []
        self._is_second_try = not lost
        self.stop()
        if self.tasks:
            self.assign(self._function, self.tasks)
        return [(number, on_loss(task, reason)) for number, task in lost]


def _serve(pipe: Connection, other_end: Connection, lists: StopLists) -> None:
    use_stop_lists(lists)  # a spawned process would look in its working folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    other_end.close()  # or else a killed parent would go unnoticed
    try:
        while True:
            function, tasks = pipe.recv()
            for task in tasks:
                pipe.send(function(task))
    except (EOFError, OSError):
        return
