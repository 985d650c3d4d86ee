import struct

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.tokens import tokenize
from tests.support.corpora import html_page, make_corpus, prose

TEXT = "Die Bürger der Burgen hören MP3 in Baden-Württemberg, und sie sind nicht allein."


def test_tokens_keys_and_candidates_are_stored_across_runs(tmp_path):
    make_corpus(tmp_path, {"http://example.org/a": html_page("Häuser", TEXT, prose(1))})
    make_corpus(tmp_path, {"http://example.org/b": html_page("Gärten", prose(2), TEXT)})
    with Corpus.open(tmp_path) as corpus:
        texts, version = corpus.store.texts, corpus.store.get("tokenizer")
        used = set()
        for page in corpus:
            assert corpus.tokens(page.url) == tokenize(page.title, page.text)
            used |= corpus.tokens(page.url).distinct().keys()
        packed, keys = texts.form_keys("de", version)
        forms = [texts.forms()[number] for (number,) in struct.iter_unpack("<I", packed)]
        assert sorted(forms) == sorted(used)
        assert keys == list(map(language("de").token_key, forms))
        stored = {candidates for _, candidates in texts.candidates(version)}
        assert stored == {page.analysis.candidates for page in corpus}
