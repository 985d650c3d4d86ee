"""Which language a text is in."""

import re
from collections import Counter

from keywd_scrapy.lang.folders import in_every_language
from keywd_scrapy.lang.lexicon import has_frequencies, zipf
from keywd_scrapy.lang.words import HAN_RUN, has_han

_SLICES, _SLICE_LENGTH = 12, 150
_LETTERS_PER_HAN = 4
_MARKER_SHARE = 0.08
_UNANIMOUS = 0.95
_BLOCK = re.compile(".{1,600}")
_MOST_BLOCKS = 400
_LEAST_PROSE = 0.25
_SURE = 0.7
_USUAL_ZIPF = 2.5  # more than the words of one language have in another, on average
_SENTENCE = 8

# Markers are not taken from the stop lists, which users edit.
_MARKED = {code: data for code, data in in_every_language("language").items() if "markers" in data}
_LANGUAGE_OF = {word: code for code, data in _MARKED.items() for word in data["markers"].split()}
_HINTS = _LANGUAGE_OF | {
    word: code for code, data in _MARKED.items() for word in data.get("hints", "").split()
}
_WEIGHTS: dict[str | None, float] = {code: data.get("weight", 1) for code, data in _MARKED.items()}
_ISO_639_1 = dict(
    pair.split(":")
    for pair in """afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh
    cym:cy dan:da deu:de ell:el eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr
    hun:hu hye:hy ind:id ita:it jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv lit:lt
    mal:ml mar:mr mkd:mk mya:my nep:ne nld:nl nob:no ori:or pan:pa pes:fa pol:pl por:pt ron:ro
    rus:ru sin:si slk:sk slv:sl sna:sn spa:es srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk
    tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W\d_]++(?:'\w+)?")
_SHORT_WORD = re.compile(r"(?<!\S)(?:[A-Z][a-z]|[a-z]{1,3})(?!\S)")
_OUR_SHORT_WORDS = {*_HINTS, "in"}
_FOREIGN_LETTER = re.compile("[áãåæìíðñòóõøúýþ\u0100-\u0151\u0154-\u024f\u1ea0-\u1ef9]")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")


def detect(text: str) -> str:
    """The ISO 639-1 code of the language of a text's prose, or `und`."""
    sample = _sample(text)
    han = _han_in(sample)
    words = _words(sample) if han else sample.lower().split()
    votes = Counter(filter(None, map(_LANGUAGE_OF.get, words)))
    code = max(votes, key=votes.__getitem__, default=None)
    is_plain = votes[code or ""] >= max(_UNANIMOUS * votes.total(), _MARKER_SHARE * len(words))
    if code and is_plain and not han and (_WEIGHTS[code] >= 1 or "\n" not in text):
        return code
    return _of_mixed_text(text, sample, han)


def _of_mixed_text(text: str, sample: str, han: int) -> str:
    """The language of a text with few markers, with those of two languages, or with Han."""
    words = _words(sample)
    votes = Counter(filter(None, map(_LANGUAGE_OF.get, words)))
    is_han = han * _LETTERS_PER_HAN > sum(map(len, words))
    if is_han and len(_KANA.findall(sample)) * 5 > han:
        return "ja"
    if (votes or han) and (code := _by_blocks(text)):
        return code
    is_marked = bool(votes) and votes.total() >= _MARKER_SHARE * len(words)
    if is_han or is_marked:
        return "zh" if is_han else max(_MARKED, key=votes.__getitem__)
    return _by_trigrams(sample, len(set(words))) if words else "und"


def _by_blocks(text: str) -> str | None:
    """The language with the most prose. None unless enough of the text is prose that we know.

    Code, lists and tables have no markers, and so no say. Sentences without markers count for
    the language of their trigrams.
    """
    blocks = _BLOCK.findall(text)
    blocks = blocks[:: 1 + len(blocks) // _MOST_BLOCKS]
    lengths: Counter[str | None] = Counter()
    sentences = []
    for block in blocks:
        han = _han_in(block) * _LETTERS_PER_HAN
        words = _words(block) if han else block.lower().split()
        letters = sum(map(len, words))
        code = "zh" if han > letters else _language_of(words)
        lengths[code] += han + letters
        if not code and sum(map(str.isalpha, words)) >= max(_SENTENCE, 0.7 * len(words)):
            sentences.append(block)
    total, unmarked = lengths.total(), lengths.pop(None, 0)
    length = sum(len(block) - block.count(" ") for block in sentences)
    if 2 * length > total - unmarked and (code := _sure_language("\n".join(sentences))):
        lengths[code] += length
    if lengths.total() <= _LEAST_PROSE * total:
        return None
    return max(lengths, key=lambda code: (lengths[code] * _WEIGHTS.get(code, 1), code))


def _language_of(words: list[str]) -> str | None:
    """A block's language. It takes one marker, and one more word that speaks for the same."""
    marked = set(map(_LANGUAGE_OF.get, words))
    votes = list(filter(None, map(_HINTS.get, words)))
    code = max(_MARKED, key=votes.count)
    return code if code in marked and votes.count(code) >= max(2, len(words) / 12) else None


def _words(text: str) -> list[str]:
    spaced = HAN_RUN.sub(" ", text) if has_han(text) else text
    return _WORD.findall(spaced.lower().replace("’", "'"))


def _han_in(text: str) -> int:
    return sum(map(len, HAN_RUN.findall(text))) if has_han(text) else 0


def _sample(text: str) -> str:
    """Slices from all over the text, since a page may begin in another language."""
    step = len(text) // _SLICES
    if step <= _SLICE_LENGTH:
        return text
    return " ".join(text[n * step : n * step + _SLICE_LENGTH] for n in range(_SLICES))


def _sure_language(prose: str) -> str | None:
    from turbohtml.detect import detect_language

    match = detect_language(_sample(prose))
    return _ISO_639_1.get(match.language or "") if match.confidence >= _SURE else None


def _by_trigrams(sample: str, different_words: int) -> str:
    """On a few words or a list of names, trigrams pick some rare language by chance."""
    from turbohtml.detect import detect_language

    match = detect_language(sample)
    code = _ISO_639_1.get(match.language or "", "und")
    if match.script != "Latin":
        return code
    capitalised = 2 * sum(word[0].isupper() for word in sample.split()) > len(sample.split())
    sure = match.confidence >= _SURE and different_words > 5 and not capitalised
    is_possible = sure or _looks_foreign(sample, different_words)
    return _by_vocabulary(sample, [*[code] * is_possible, *_MARKED])


def _by_vocabulary(sample: str, codes: list[str]) -> str:
    """The first language in which the words are commonest."""
    words = set(_words(sample))

    def commonness(code: str) -> float:
        is_known = has_frequencies(code)
        return sum(zipf(word, code) for word in words) if is_known else _USUAL_ZIPF * len(words)

    return max(codes, key=commonness)


def _looks_foreign(sample: str, different_words: int) -> bool:
    """Whether a text has letters, or enough short words, that German, English and French lack."""
    short = set(map(str.lower, _SHORT_WORD.findall(sample))) - _OUR_SHORT_WORDS
    return len(short) >= 2 + different_words // 20 or _FOREIGN_LETTER.search(sample) is not None
