"""`keywd init`."""

import argparse
from pathlib import Path
from shutil import copyfile

from keywd_scrapy.resources import BUNDLED, PROPERTIES
from keywd_scrapy.terminal import counted, say

_EDITABLE = (PROPERTIES, "res/*.txt")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd init`."""
    parser.add_argument(
        "--template",
        type=_template,
        action="append",
        default=[],
        metavar="NAME",
        help="also copy this template, such as style.css, into templates/; may be repeated",
    )


def run(arguments: argparse.Namespace) -> None:
    """Copy each file that is not there yet."""
    patterns = *_EDITABLE, *arguments.template
    names = sorted({path.relative_to(BUNDLED) for each in patterns for path in BUNDLED.glob(each)})
    missing = [name for name in names if not (name.exists() or name.is_symlink())]
    for name in missing:
        name.parent.mkdir(parents=True, exist_ok=True)
        copyfile(BUNDLED / name, name)
    folders = "res/" + " and templates/" * bool(arguments.template)
    kept = f", and kept the {len(names) - len(missing)} that were there" * (missing != names)
    say(f"Wrote {counted(len(missing), 'file')} to {folders} in {Path.cwd()}{kept}.")
    say(f"Put your site into {PROPERTIES}, then run `keywd crawl` in this folder.")


def _template(text: str) -> str:
    names = sorted(path.name for path in (BUNDLED / "templates").iterdir())
    if (name := Path(text).name) not in names:
        raise argparse.ArgumentTypeError(f"{text!r} is no template; there are {', '.join(names)}")
    return f"templates/{name}"
