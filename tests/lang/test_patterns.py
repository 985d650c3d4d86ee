import re

import pytest

from keywd_scrapy.lang import detection, words
from keywd_scrapy.read import urls

POSSESSIVE_GROUP = re.compile(r"[^(]\)(?:[*+?]|{[\d,]+})\+")


@pytest.mark.parametrize("module", [detection, urls, words])
def test_no_group_is_possessive(module):
    """Debian 12's Python 3.11.2 would cut "Freibad" to "Freiba"."""
    values = [value for name, value in vars(module).items() if name.isupper()]
    patterns = [getattr(v, "pattern", v) for v in values if isinstance(v, re.Pattern | str)]
    assert patterns
    assert not [pattern for pattern in patterns if POSSESSIVE_GROUP.search(pattern)]
