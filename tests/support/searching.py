"""Corpora to search, and a real `keywd serve` on loopback."""

import json
import re
import subprocess
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from tests.support.command import keywd, start_keywd


def ingest(folder, records, *options):
    """Add records in the exported form to the corpus in a folder. Duplicates stay by default."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "pages.jsonl")
        path.write_text("".join(json.dumps(r) + "\n" for r in records), encoding="utf-8")
        options = options or ("--dedupe", "none", "--no-report")
        keywd("ingest", path, "--corpus", folder, "--workers", 1, *options)
    return folder


def eventually(condition, seconds=120):
    """The first true value that the function gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


@dataclass
class Server:
    process: subprocess.Popen
    log_file: Path
    port: int = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    @property
    def log(self):
        return self.log_file.read_text(encoding="utf-8")

    def get(self, path, headers=None, **parameters):
        """The response, with its body as `text`. The path is sent as it is."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            query = f"?{urlencode(parameters)}" if parameters else ""
            connection.request("GET", path + query, headers=headers or {})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def json(self, path, **parameters):
        return json.loads(self.get(path, **parameters).text)


@contextmanager
def serving(*arguments):
    """Run `keywd serve` on a free port. It must end cleanly on SIGTERM."""
    with TemporaryDirectory() as scratch, Path(scratch, "log").open("wb") as log:
        with start_keywd("serve", "--port", 0, *arguments, stderr=log) as process:
            server = Server(process, Path(log.name))
            try:
                server.port = int(eventually(lambda: _port(server), seconds=900))
                yield server
            finally:
                process.terminate()
        assert process.returncode == 0 and "Traceback" not in server.log, server.log


def _port(server):
    assert server.process.poll() is None, server.log
    found = re.search(r"Search page: http://127\.0\.0\.1:(\d+)/", server.log)
    return found and found[1]
