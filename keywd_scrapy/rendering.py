"""Templates, words and numbers for the report and the search page.

Templates are written in English. `templates/*.de.toml` give the German for each message.
"""

import tomllib
import traceback
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, Self

import jinja2
from babel import Locale
from babel.dates import format_date, format_skeleton
from babel.numbers import format_decimal, format_percent
from markupsafe import Markup, escape

from keywd_scrapy import resources
from keywd_scrapy.errors import UsageError
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.terminal import readable

LANGUAGES = ("de", "en")


def choose_language(setting: str, corpus_language: str = "und") -> str:
    """One of `LANGUAGES`, for a value of KEYWD_REPORT_LANGUAGE. Raises `UsageError`."""
    choice = setting.strip().lower()
    if choice == "auto":
        return corpus_language if corpus_language in LANGUAGES else "en"
    if choice not in LANGUAGES:
        raise UsageError(f"KEYWD_REPORT_LANGUAGE must be auto, de or en, not {setting!r}")
    return choice


def is_web(url: str) -> bool:
    """Whether a URL is safe as the target of a link."""
    return url.lower().startswith(("http://", "https://"))


def paragraphs(text: str) -> Markup:
    """Each line of a text as a `p` element."""
    return Markup("<p>" + str(escape(text)).replace("\n", "</p><p>") + "</p>")


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Jinja's cache in the user's temporary folder. Compiling takes longer than a small report."""

    @classmethod
    def if_possible(cls) -> Self | None:
        try:
            return cls(pattern="keywd-%s.cache")
        except (OSError, RuntimeError):
            return None

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A copy, since Jinja's chain of maps costs a quarter of a short page's time."""
        return {**self.globals, **(d or {})}


class Renderer:
    """The templates in one language, a user's own before the bundled ones.

    Templates get `ui_lang`, `language_names`, `_` (which is `say`), `cached` for a macro, the
    filters `number`, `percent`, `date`, `day`, `readable` and `paragraphs`, and the test `web`.
    Everything is escaped, and an undefined name is an error.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        self._files = resources.templates()
        self._replaced: list[str] = []
        self._words = _catalogue(self._files, language)
        self._jinja = _Environment(
            loader=jinja2.FunctionLoader(self._source),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=_CompiledTemplates.if_possible(),
        )
        self._jinja.globals.update(ui_lang=language, _=self.say, cached=cache)
        self._jinja.globals.update(language_names=Locale(language).languages)
        self._jinja.filters.update(
            number=self.number, percent=self.percent, date=self.date, day=cache(self.day)
        )
        self._jinja.filters.update(readable=readable, paragraphs=paragraphs)
        self._jinja.tests.update(web=is_web)

    def share(self, **values: object) -> None:
        """Give values to every template, imported macros included. Call it before `render`."""
        self._jinja.globals.update(values)

    def render(self, template: str, /, **context: object) -> str:
        """A filled-in template. Raises `UsageError`, with file and line, if it is broken."""
        with self._explaining(template):
            return self._jinja.get_template(template).render(context)

    def pieces(self, template: str, /, **context: object) -> dict[str, str]:
        """The HTML of each `{% set name %}` block of a template. Raises as `render` does."""
        with self._explaining(template):
            values = vars(self._jinja.get_template(template).make_module(context))
        return {name: str(html) for name, html in values.items() if isinstance(html, Markup)}

    def say(self, message: str, /, **values: object) -> str:
        """A message in this language, with its `{names}` filled in.

        Of `"{n} page|{n} pages"`, the value `n` chooses one. Whole numbers are formatted.
        """
        words = self._words.get(message, message)
        if "n" in values:
            words = words.split("|")[0 if values["n"] == 1 else -1]
        for name, value in values.items():
            values[name] = self.number(value) if isinstance(value, int) else value
        return words.format_map(values) if values else words

    def number(self, value: float, decimals: int = 0) -> str:
        """1,234.5 in English, 1.234,5 in German."""
        if type(value) is int and 0 <= value < 1000 and not decimals:
            return str(value)  # most numbers, at a fiftieth of Babel's cost
        return str(format_decimal(value, f"#,##{0:.{decimals}f}", self.language))

    def percent(self, share: float, decimals: int = 0) -> str:
        """A share from 0 to 1 as a percentage."""
        pattern = Locale(self.language).percent_formats[None].pattern
        return str(format_percent(share, pattern.replace("0", f"{0:.{decimals}f}"), self.language))

    def date(self, unix_time: float) -> str:
        """Day and minute, in local time."""
        moment = datetime.fromtimestamp(unix_time)
        return f"{self.day(moment.date().isoformat())}, {moment:%H:%M}"

    def day(self, iso: str) -> str:
        """The day of an ISO 8601 date, or its month if it has no day. A year or week stays."""
        try:
            if len(iso) == len("2024-03"):
                return format_skeleton(
                    "yMMMM", datetime.fromisoformat(f"{iso}-01"), locale=self.language
                )
            if "W" not in iso:
                return format_date(datetime.fromisoformat(iso[:10]), locale=self.language)
        except ValueError:
            pass
        return iso

    def fingerprint(self) -> str:
        """Changes whenever the language, a message or a template does."""
        names = sorted(name for name in self._files if name.endswith(".html"))
        texts = (self._files[name][0].read_bytes() for name in names)
        return digest_of(self.language, repr(self._words), *texts)

    @contextmanager
    def _explaining(self, template: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a template may be anybody's code
            problem = f"cannot use {_place(error) or template}: {error}"
            raise UsageError(problem + self._remedy()) from error

    def _source(self, name: str) -> tuple[str, str, None] | None:
        if not (paths := self._files.get(name)):
            return None
        if paths[1:]:
            self._replaced.append(name)
        return paths[0].read_text(encoding="utf-8-sig"), str(paths[0]), None

    def _remedy(self) -> str:
        """A bundled template may fail on a user's macro, so all of theirs in use are named."""
        if not self._replaced:
            return ""
        return (
            f"; if your {', '.join(self._replaced)} in templates/ came from another release, "
            "delete what you have not edited, and redo your edits on `keywd init --template NAME`"
        )


def _catalogue(files: dict[str, list[Path]], language: str) -> dict[str, str]:
    words: dict[str, str] = {}
    paths = (path for name in files if name.endswith(f".{language}.toml") for path in files[name])
    bundled = resources.BUNDLED / "templates"
    for path in sorted(paths, key=lambda path: (path.parent != bundled, path)):
        try:
            words |= tomllib.loads(resources.read_text(path))
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"cannot use {path}: {error}") from None
    return words


def _place(error: Exception) -> str | None:
    """The template line at which an error arose. Jinja puts these into the traceback."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    places = (f"{f.filename}, line {f.lineno}" for f in frames if not f.filename.endswith(".py"))
    return next((place for place in places if not place.startswith("<")), None)
