"""Which page of a group stands for the rest."""

import re

MIN_COMPLETE = 0.9
"""A text under this share of its group's longest is a truncated copy."""

_VARIANT = re.compile(
    r"(?<![a-z])(print(able|view)?|druck(en|ansicht|version)?|imprimer|amp)(?![a-z])", re.IGNORECASE
)


def precedence(url: str, defers: bool, named: bool, completeness: float) -> str:
    """A sort key; the lowest page stands for its group. It is a string so that Spark can sort it.

    `defers` says that the page's canonical link names another page of the group, and `named` that
    another's names this one. `completeness` is its length as a share of the longest's.
    """
    secure = url.startswith("https:")
    flaws = (defers, not named, bool(_VARIANT.search(url)), completeness < MIN_COMPLETE)
    return (
        f"{''.join(str(int(flaw)) for flaw in flaws)} {len(url) - secure:09} {not secure:d} {url}"
    )
