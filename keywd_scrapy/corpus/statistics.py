"""What an extractor may know about the corpus as a whole."""

from collections.abc import Mapping

from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.language import language


class Statistics:
    """A corpus's size (`len()`) and document frequencies. Duplicates count in neither."""

    def __init__(self, size: int, frequencies: Mapping[str, int], lang: str) -> None:
        self._size = size
        self._frequencies = frequencies
        self.lang = lang
        """The language of most documents."""

    def __len__(self) -> int:
        return self._size

    def df(self, word: str, lang: str | None = None) -> int:
        """How many documents hold any form of the word, in constant time. 0 for a stop word.

        `lang` is the word's language; the default is the corpus's.
        """
        return self.df_of_key(language(lang or self.lang).key(clean(word)))

    def df_of_key(self, key: str) -> int:
        """`df` for an index key. @private"""
        return self._frequencies.get(key, 0)
