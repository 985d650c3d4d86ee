"""CSS selectors by which a user overrules the choice of the main text."""

from typing import NamedTuple


class Selectors(NamedTuple):
    """Either may be empty."""

    main: str = ""
    """All that the matching elements hold is the text. Where none matches, keywd chooses."""
    drop: str = ""
    """The matching elements are no part of the text."""


def checked_selector(selector: str) -> str:
    """The selector itself. Raises `ValueError`, with one line for the user, if it is invalid."""
    from turbohtml import Element

    try:
        if selector := selector.strip():
            Element("p").matches(selector)
    except ValueError as error:
        raise ValueError(f"{selector!r} is no CSS selector: {error}") from None
    return selector
