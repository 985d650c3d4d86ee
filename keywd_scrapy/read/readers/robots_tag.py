"""The `X-Robots-Tag` response header."""

import re

# A colon otherwise follows the name of the crawler that the rest of the line is meant for.
_RULE_WITH_VALUE = re.compile(r"(?:max-[a-z-]+|unavailable_after)\s*:\s*[^\s,;]*")


def header_directives(header: str) -> set[str]:
    """What the header asks of keywd, such as `noindex`. Several headers are given a line each."""
    rules = {rule for line in header.lower().splitlines() for rule in _rules_for_keywd(line)}
    return rules | {"noindex", "nofollow"} if "none" in rules else rules


def _rules_for_keywd(line: str) -> list[str]:
    rules: list[str] = []
    applies = True
    for part in re.split("[,;]", _RULE_WITH_VALUE.sub("", line)):
        agent, colon, rule = (piece.strip() for piece in part.partition(":"))
        if colon and " " not in agent:
            applies = agent in ("keywd", "*")
        if applies:
            rules += (rule if colon else agent).split()
    return rules
