"""Write the properties file, stop lists and templates into the working folder, for editing."""

import argparse
from pathlib import Path
from shutil import copyfile

from keywd_scrapy.resources import BUNDLED, PROPERTIES
from keywd_scrapy.terminal import counted, say

_EDITABLE = (PROPERTIES, "res/stopwords*.txt", "res/aliases.txt", "templates/**/*")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """`keywd init` has no options."""


def run(arguments: argparse.Namespace) -> None:
    """Copy each file that is not there yet."""
    bundled = (path for pattern in _EDITABLE for path in BUNDLED.glob(pattern) if path.is_file())
    names = sorted(path.relative_to(BUNDLED) for path in bundled)
    missing = [name for name in names if not (name.exists() or name.is_symlink())]
    for name in missing:
        name.parent.mkdir(parents=True, exist_ok=True)
        copyfile(BUNDLED / name, name)
    kept = f", and kept the {len(names) - len(missing)} that were there" * (missing != names)
    say(f"Wrote {counted(len(missing), 'file')} to res/ and templates/ in {Path.cwd()}{kept}.")
    say(f"Put your site into {PROPERTIES}, then run `keywd crawl` in this folder.")
