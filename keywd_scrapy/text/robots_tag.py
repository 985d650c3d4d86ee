"""The `X-Robots-Tag` response header."""

from dataclasses import replace

from keywd_scrapy.text.page import Page

# A colon otherwise follows the name of the crawler that the rest of the line is meant for.
_RULES_WITH_VALUES = ("max-", "unavailable_after")


def obey_robots_tag(page: Page, header: str) -> Page:
    """The page as the header restricts it. Several headers are given a line each."""
    rules = {rule for line in header.lower().splitlines() for rule in _rules_for_keywd(line)}
    if rules & {"noindex", "none"}:
        page = replace(page, noindex=True)
    if rules & {"nofollow", "none"}:
        page = replace(page, links=tuple(link._replace(follow=False) for link in page.links))
    return page


def _rules_for_keywd(line: str) -> list[str]:
    rules, applies = [], True
    for part in line.split(","):
        agent, colon, rule = (piece.strip() for piece in part.partition(":"))
        if colon and " " not in agent and not agent.startswith(_RULES_WITH_VALUES):
            applies = agent in ("keywd", "*")
        if applies:
            rules += (rule if colon else agent).split()
    return rules
