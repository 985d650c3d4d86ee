"""Where `res/` and `templates/` are: the user's own copies first, then the bundled ones."""

from os.path import expanduser
from pathlib import Path

from keywd_scrapy.errors import UsageError

PROPERTIES = "res/keywd.properties"

_PACKAGE = Path(__file__).parent
# A wheel holds both folders inside the package, a checkout beside it.
BUNDLED = _PACKAGE if (_PACKAGE / "res").is_dir() else _PACKAGE.parent


def project_folder() -> Path | None:
    """The working folder, if it has a properties file.

    So the `templates/` of an unrelated project is never taken for ours.
    """
    return Path.cwd() if Path(PROPERTIES).is_file() else None


def roots() -> list[Path]:
    """The folders to look in, in order."""
    return [folder, BUNDLED] if (folder := project_folder()) else [BUNDLED]


def locate(name: str) -> Path:
    """The file that stands for a name such as `res/stopwords.txt`."""
    return next((root / name for root in roots() if (root / name).exists()), BUNDLED / name)


def templates() -> dict[str, list[Path]]:
    """The files of each name in `templates/`, the user's own before the bundled one."""
    found: dict[str, list[Path]] = {}
    for folder in dict.fromkeys(root / "templates" for root in roots()):
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            found.setdefault(path.relative_to(folder).as_posix(), []).append(path)
    return found


def user_path(name: str | Path) -> Path:
    """A path as a user typed it. `~` is the home folder; `~name` a plain name if no user has it."""
    return Path(expanduser(name))  # noqa: PTH111


def read_text(path: Path) -> str:
    """A file that users edit, in UTF-8 with or without a BOM. Raises `UsageError`."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
