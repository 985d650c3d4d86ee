"""What a whole process costs, its children included."""

import os
import subprocess
import time
from typing import NamedTuple

_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# An installed program has its bytecode compiled.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}


class Cost(NamedTuple):
    """CPU and wall time in seconds, and the peak memory of the largest process in MB."""

    cpu: float
    wall: float
    memory: float


def measure(*commands: list[object]) -> Cost:
    """Run commands one after another, with their output discarded."""
    cpu, memory, start = 0.0, 0.0, time.perf_counter()
    for command in commands:
        with subprocess.Popen(list(map(str, command)), **_QUIET, env=ENVIRONMENT) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: {command}")
        cpu += usage.ru_utime + usage.ru_stime
        memory = max(memory, usage.ru_maxrss / 1024)
    return Cost(cpu, time.perf_counter() - start, memory)
