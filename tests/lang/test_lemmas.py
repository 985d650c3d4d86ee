import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.document import Statistics
from keywd_scrapy.lang.language import language
from tests.support.keywords import document


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("de", "Burg", "Bürger"),
        ("de", "Land", "landen"),
        ("de", "Förderung", "Forderung"),
        ("de", "Kohl", "Kohle"),
        ("de", "München", "Munch"),
        ("de", "Polen", "Pole"),
        ("de", "Daten", "Datum"),
        ("de", "Medien", "Medium"),
        ("de", "Schule", "Schüler"),
        ("de", "Quelle", "Quell"),
        ("de", "Masse", "Maße"),
        ("de", "Linke", "Link"),
        ("en", "university", "universe"),
        ("en", "news", "new"),
        ("en", "building", "build"),
        ("fr", "marché", "marche"),
        ("es", "casa", "caso"),
    ],
)
def test_different_words_count_apart(lang, one, other):
    page = document(f"{one}, {other}, {one}", lang=lang)
    assert (page.tf(one), page.tf(other)) == (2, 1)


@pytest.mark.parametrize(
    ("lang", "forms"),
    [
        ("de", "Land Landes Länder Ländern"),
        ("de", "Russland Russlands"),
        ("de", "Obama Obamas"),
        ("de", "Quelle Quellen"),
        ("de", "Straße Strasse Straßen STRASSE"),
        ("de", "Beamter Beamte Beamten"),
        ("de", "Versicherte Versicherten"),
        ("de", "Bus Busse Bussen"),
        ("de", "Rechte Rechten"),
        ("de", "Museum Museen"),
        ("de", "Romalager Romalagers Romalagern"),
        ("de", "US-Präsident US-Präsidenten"),
        ("de", "PC PCs"),
        ("de", "API APIs"),
        ("en", "API APIs"),
        ("en", "child children"),
        ("en", "run runs running ran"),
        ("fr", "donnée données"),
        ("fr", "agriculteur agriculteurs agriculteur·rice·s agriculteur.rice.s agriculteur(rice)s"),
        ("fr", "étudiant étudiant·e étudiant-e-s étudiant.e.s"),
        ("zh", "營運 营运"),
        ("es", "archivo archivos Archivos"),
        ("es", "cuenta cuentas"),
        ("it", "immagine immagini"),
        ("pl", "miasto miasta miastem"),
    ],
)
def test_the_forms_of_a_word_count_together(lang, forms):
    page = document(forms, lang=lang)
    assert {page.tf(form) for form in forms.split()} == {len(forms.split())}


@pytest.mark.parametrize("typed", ["land", "LÄNDER", "ländern", "Landes"])
def test_a_word_is_typed_in_any_case(typed):
    assert document("Das Land und die Länder. Wir landen.", lang="de").tf(typed) == 2


def test_a_noun_in_lower_case_is_found_unless_the_text_has_that_word():
    page = document("Die Spiele und die Breite", lang="de")
    assert (page.tf("spiele"), page.tf("breite")) == (1, 1)
    assert Statistics(1, page.analysis.counts, "de").df("spiele") == 1
    assert document("Die Breite, die breite, breiten Wege", lang="de").tf("breite") == 2


@pytest.mark.parametrize(
    "word", ["Wirkungsweise", "Ebenen", "Bilder", "packages", "Filter", "GIMP"]
)
def test_a_word_has_one_key_in_a_sites_languages(word):
    assert language("de").key(word) == language("en").key(word)


@pytest.mark.parametrize(
    ("word", "form"),
    [
        ("Ländern", "Länder"),
        ("Jahren", "Jahre"),
        ("Regenwalds", "Regenwald"),
        ("Hauses", "Haus"),
        ("Helmes", "Helm"),
        ("Grünen", "Grüne"),
    ],
)
def test_a_term_is_shown_without_the_ending_of_its_case(word, form):
    assert document(word, lang="de").terms == {form: 1}


def test_what_only_looks_like_such_an_ending_stays():
    text = "Staaten Firmen Gewerkschaften Autoren Spaten Rheinfelden Andreas Windows Farben Daten"
    assert list(document(text, lang="de").terms) == text.split()


@pytest.mark.parametrize("word", ["Rechten", "Linken", "Buchens", "Ungarns", "EU-Rechten"])
def test_a_form_that_is_shown_leads_back_to_its_term(word):
    page = document(word, lang="de")
    assert [page.tf(term) for term in page.terms] == [1]


def test_a_word_with_digits_has_its_tf():
    page = document("MP3, ein MP3-Player und COVID-19", lang="de")
    assert [page.tf(word) for word in ("mp3", "MP3-Player", "COVID-19", "COVID")] == [2, 1, 1, 1]


@given(
    st.text("aeHnrsßtüİ-·.'", min_size=1, max_size=12), st.sampled_from(["de", "en", "fr", "zh"])
)
def test_each_term_that_is_shown_is_found_again(text, lang):
    page = document(text, lang=lang)
    assert all(page.tf(term) for term in page.terms if not language(lang).is_stop_word(term))


@pytest.mark.parametrize(
    ("lang", "lemma", "forms"),
    [
        ("de", "haben", "habe Habe hat hätte gehabt"),
        ("de", "sein", "sei Sei ist Ist wäre gewesen"),
        ("de", "der", "Die die dem dessen"),
        ("de", "fallen", "fällt fiel gefallen falle"),
        ("de", "stehen", "stand standen steht"),
        ("de", "verlieren", "verlor verloren"),
        ("de", "umbringen", "umgebracht"),
        ("de", "reichen", "reichen reicht"),
        ("de", "Haus", "Haus Häusern Hauses"),
        ("de", "US-Präsident", "US-Präsidenten"),
        ("en", "be", "Is was been am"),
        ("fr", "être", "est été sommes Sont"),
        ("es", "tener", "Tiene tuvo"),
    ],
)
def test_every_inflection_has_its_lemma(lang, lemma, forms):
    assert [form for form in forms.split() if lemma not in language(lang).lemmas(form)] == []
    rules = language(lang)
    found = rules.inflections(lemma)
    assert all(f in found or rules.key(f) == rules.key(lemma) for f in forms.split()), found


def test_function_words_and_verbs_have_the_key_of_their_lemma():
    keys = map(language("de").key, ["habe", "Sei", "Die", "fällt", "Würde"])
    assert list(keys) == ["haben", "sein", "der", "fallen", "würde"]
    assert "Fall" not in language("de").inflections("fallen")


@pytest.mark.parametrize("token", ["Fall", "Würde", "ALS", "Wiesach", "2005", ",", "COVID-19"])
def test_a_noun_a_name_or_a_sign_is_its_own_lemma(token):
    assert language("de").lemmas(token) == (token,)


def test_a_language_with_a_huge_dictionary_does_not_load_it_for_inflections(monkeypatch):
    monkeypatch.setattr("keywd_scrapy.lang.inflections.lexicon", None)
    assert (language("fi").lemmas("talossa"), language("fi").inflections("talo")) == (
        ("talossa",),
        set(),
    )
