import pytest

from keywd_scrapy.extractors.phrases import Phrases
from keywd_scrapy.keyphrases.shortlist import unpack
from tests.support.keywords import document, keywords, phrases


@pytest.mark.parametrize(
    ("text", "name", "pieces"),
    [
        (
            "Er wechselt zu West Ham United. Bei West Ham bleibt er. Von West Ham United kam Lob.",
            "West Ham United",
            ["Ham United", "West Ham", "Ham", "United"],
        ),
        (
            "Er gewann die Tour de France. Die Tour endet in Paris. Nach der Tour ruht er.",
            "Tour de France",
            ["Tour", "France"],
        ),
        ("Gestern siegte der FC Carl Zeiss Jena.", "FC Carl Zeiss Jena", ["Zeiss Jena", "Jena"]),
        (
            "Frei ist nun Aung San Suu Kyi. Für Suu Kyi endet der Arrest. Das sagte Suu Kyi.",
            "Aung San Suu Kyi",
            ["Suu Kyi", "Aung", "Kyi"],
        ),
        ("Der Prozess in Den Haag beginnt. Den Haag wartet.", "Den Haag", ["Haag"]),
        ("Er flog nach Rio de Janeiro.", "Rio de Janeiro", ["Rio", "Janeiro"]),
        ("Es sprach George W. Bush. Dann ging Bush.", "George W. Bush", ["George", "Bush"]),
        ("Es sprach Alexander Van der Bellen.", "Alexander Van der Bellen", ["Bellen"]),
        ("Es sprach Minister Jean-Luc Copé. Dann ging Copé.", "Jean-Luc Copé", ["Copé"]),
        ("Es sprach Andreas Türck im Fernsehen.", "Andreas Türck", ["Türck"]),
        ("Es sprach Ursula von der Leyen.", "Ursula von der Leyen", ["Ursula", "Leyen"]),
        ("Es sprach Kanzler Helmut Kohl. Dann ging Kohl.", "Helmut Kohl", ["Kohl", "Helmut"]),
        ("Das meldet die Bundesagentur für Arbeit.", "Bundesagentur für Arbeit", []),
        (
            "Laut Reporter ohne Grenzen irrt Reporter ohne Grenzen.",
            "Reporter ohne Grenzen",
            ["Reporter", "Grenzen"],
        ),
        ("Es warnt die Gewerkschaft der Polizei.", "Gewerkschaft der Polizei", ["Gewerkschaft"]),
        ("Auch das ist nicht von Fernando de la Rúa.", "Fernando de la Rúa", ["Fernando", "Rúa"]),
        ("Er fährt in der Formel 1. Die Formel 1 ruht.", "Formel 1", ["Formel"]),
        (
            "The army has freed Aung San Suu Kyi, and Suu Kyi spoke.",
            "Aung San Suu Kyi",
            ["Suu Kyi"],
        ),
        (
            "Il a gagné le Tour de France, et le Tour de France est fini.",
            "Tour de France",
            ["Tour"],
        ),
    ],
)
def test_a_name_stays_whole(text, name, pieces):
    found = phrases(text)
    assert name in found
    assert not set(pieces) & set(found)


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("Er arbeitet bei der Deutschen Post.", "Deutsche Post"),
        ("Dazu schweigt das Vereinigte Königreich.", "Vereinigtes Königreich"),
        ("Er lebt im Vereinigten Königreich.", "Vereinigtes Königreich"),
        ("Das ist die Spende des Roten Kreuzes.", "Rotes Kreuz"),
        ("Sie streiten über den städtischen Haushalt.", "städtischer Haushalt"),
        ("Es wächst der städtische Haushalt.", "städtischer Haushalt"),
        ("Sie heizen mit erneuerbaren Energien.", "erneuerbare Energien"),
        ("Sie heizen mit erneuerbarer Energie.", "erneuerbare Energie"),
        ("Sie spricht mit den syrischen Kindern.", "syrische Kinder"),
        ("Er bekam das Goldene Ehrenzeichen.", "Goldenes Ehrenzeichen"),
        ("Er sieht die Berliner Mauer.", "Berliner Mauer"),
        ("Der Name des Unfallopfers ist nicht bekannt.", "Unfallopfer"),
        ("Es geht um den Schutz des Regenwalds.", "Regenwald"),
        ("Das ist nicht Russlands Absicht.", "Russland"),
        ("Das ist nicht Putins Absicht.", "Putin"),
        ("Das ist nicht Angela Merkels Absicht.", "Angela Merkel"),
        ("Es geht um Werke Egon Schieles, die fehlen.", "Egon Schiele"),
        ("Er steht wegen Betrugs vor Gericht.", "Betrug"),
        ("Das ist die Sache des Bundestagsrechtsausschusses.", "Bundestagsrechtsausschuss"),
        ("Er schwimmt im Fluss.", "Fluss"),
        ("Er steht am Ufer des Flusses.", "Fluss"),
        ("Sie öffnen im Fenster Extras.", "Extras"),
        ("Er lebt in den Vereinigten Staaten.", "Vereinigte Staaten"),
        ("Er ist, wie es heißt, afghanischer Herkunft.", "afghanische Herkunft"),
        ("Ihm gehört der „Goldene Ball“.", "Goldener Ball"),
        ("Er klagt vor dem Obersten Gerichtshof.", "Oberster Gerichtshof"),
        ("Er landete einen viralen Hit.", "viraler Hit"),
        ("Es regnet im Nordosten Thailands.", "Thailand"),
        ("Er ist in der Miliz Islamischer Staat.", "Islamischer Staat"),
        ("Er spricht mit den Passagieren.", "Passagiere"),
        ("Er spricht mit dem Präsidenten.", "Präsident"),
        ("Er spricht mit den Beamten.", "Beamte"),
        ("Sie tauschen die Akkus.", "Akkus"),
        ("Sie schützen die Daten.", "Daten"),
        ("Er spricht mit Serena Williams.", "Serena Williams"),
    ],
)
def test_a_german_keyword_stands_in_the_nominative(text, keyword):
    candidates = unpack(document(text, lang="de").analysis.candidates)
    assert keyword in [spelling for _, spelling, _ in candidates]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("de", "Die 30-jährige Fahrerin und der 72-Jährige kamen.", ["Fahrerin"]),
        ("de", "Siehe Abschnitt 8.1.1, und nochmals Abschnitt 8.1.1 zum Pinsel.", ["Pinsel"]),
        ("de", "Am Montag stieg die Miete um zehn Prozent.", ["Miete"]),
        ("de", "Es regnet z.B. in Schleswig-Holstein.", ["Schleswig-Holstein"]),
        ("de", "Nun drohen Haftstrafen.", ["Haftstrafen"]),
        ("de", "Er empfiehlt Sarkozy Kandidaturen.", ["Kandidaturen", "Sarkozy"]),
        ("de", "Es gab einen 4:1-Erfolg für Ottawa.", ["Ottawa"]),
        ("de", "Die EU zahlt. Die EU irrt. Es ist die Europäische Union.", ["EU"]),
        ("de", "Es ist die Weltgesundheitsorganisation (", ["Weltgesundheitsorganisation"]),
        ("de", "Es siegt der VfL, und es jubelt Wolfsburg.", ["Wolfsburg"]),
        (
            "de",
            "Es warnt der Innenminister Alfano. Nun geht der Innenminister Alfano.",
            ["Alfano", "Innenminister"],
        ),
        ("en", "The blaze spread faster than the smoke.", ["blaze", "smoke"]),
        ("fr", "Les agriculteur·rice·s et les élu·e·s sont là.", ["agriculteurs", "élus"]),
    ],
)
def test_no_clause_fragment_numbering_or_repeat(lang, text, expected):
    assert sorted(phrases(text, lang=lang)) == expected


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("Es irrt Nordkorea. Es ist Nordkorea, also Nord-Korea.", {"Nordkorea", "Nord-Korea"}),
        (
            "Es warnt die Weltgesundheitsorganisation (WHO). Nun warnt die WHO.",
            {"WHO", "Weltgesundheitsorganisation"},
        ),
        ("Die USA zahlen. Es sind die Vereinigten Staaten.", {"USA", "Vereinigte Staaten"}),
    ],
)
def test_one_thing_is_one_keyword(text, spellings):
    assert len(spellings & set(phrases(text, lang="de"))) == 1


def chances(text):
    return dict(keywords(Phrases(), document(text, lang="de"), count=50))


@pytest.mark.parametrize(
    ("text", "subject", "lesser"),
    [
        ("Der Bachmann-Preis ist ein Preis. Der Bachmann-Preis ruht.", "Bachmann-Preis", "Preis"),
        ("Es hilft Ferrari, sagt Ferrari, und der Ferrari-Chef nickt.", "Ferrari", "Ferrari-Chef"),
        ("Die Raumkapsel fliegt. Die Kapsel landet. Die Raumkapsel ruht.", "Raumkapsel", "Kapsel"),
        ("Es regnet. Wien/Berlin – Die Miete steigt.", "Miete", "Berlin"),
        ("Das Wasser fehlt der Kläranlage.", "Kläranlage", "Wasser"),
        ("Es ist laut Kliper so, dass es an Xylotec liegt.", "Xylotec", "Kliper"),
    ],
)
def test_a_repeat_a_dateline_an_everyday_noun_and_a_source_give_way(text, subject, lesser):
    found = chances(text)
    assert found[subject] > found.get(lesser, 0)


def test_an_everyday_noun_rises_if_the_page_dwells_on_it():
    text = "Der Kläranlage in Erlenfurt fehlt ein Klärbecken, und das Wasser steigt."
    more = " Das Wasser ist trüb. Man prüft das Wasser täglich. Ohne Wasser geht es nicht."
    assert chances(text + more)["Wasser"] > chances(text)["Wasser"]


def test_traditional_chinese_is_segmented_and_printed_as_written():
    assert "捷運" in phrases("臺北市的捷運系統將延長營運時間。捷運公司表示，捷運班次會增加。")


FILLER = """
Die Verwaltung hat die Unterlagen am Montag veröffentlicht, und sie liegen im Rathaus aus.
Über die Kosten wird noch verhandelt, weil sich die Beteiligten nicht auf einen Vorschlag einigen.
Eine Entscheidung soll im Frühjahr fallen, wenn die Fachleute ihre Prüfung beendet haben."""


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        (
            "Für Lindner & Söhne gab es Angebote. Bei Lindner & Söhne ruht es.",
            "Lindner & Söhne",
            "Söhne",
        ),
        ("Nun muss die taz sparen, denn die taz hat Schulden. Wie die taz sagt.", "taz", "sparen"),
        ("Die Gewerkschaft ver.di streikt. Laut ver.di fehlt Geld.", "ver.di", "streikt"),
        ("Jonas Helmes bleibt. Der Vertrag von Jonas Helmes läuft.", "Jonas Helmes", "Helme"),
        ("Von Carla Wendtland, SWR\nDie Deiche werden höher.", "Deiche", "Carla Wendtland"),
        (
            "Die Salzburger Festspiele öffnen. Bei den Salzburger Festspielen regnet es.",
            "Salzburger Festspiele",
            "Festspiele",
        ),
        (
            "Es gelten Corona-Regeln, denn Corona-Tests fehlen in der Corona-Krise.",
            "Corona",
            "Regeln",
        ),
        (
            "Die libysche Armee stützt die libysche Regierung und libysche Städte.",
            "Libyen",
            "libysche",
        ),
        (
            "Das Stück „Licht ins Dunkel“ läuft. Es lobt „Licht ins Dunkel“.",
            "Licht ins Dunkel",
            "Dunkel",
        ),
    ],
)
def test_a_subject_is_among_the_first_five_and_its_pieces_are_not(text, wanted, unwanted):
    found = phrases(text + FILLER, lang="de", count=10)
    assert wanted in found[:5]
    assert unwanted not in found


def test_the_adjective_of_a_place_is_no_keyword_alone():
    text = "Die Wiener Polizei sucht. Der Wiener Bürgermeister schweigt, ein Wiener Gericht tagt."
    found = phrases(text, lang="de")
    assert {"Wien", "Wiener Polizei"} <= set(found) and "Wiener" not in found


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Donald Trump's lawyers appealed. Donald Trump's team won, said Trump.", "Donald Trump"),
        ("France was downgraded by Moody's. The deficit is too high for Moody's.", "Moody's"),
    ],
)
def test_a_possessive_ending_stays_only_as_part_of_a_name(text, name):
    assert name in phrases(text, lang="en")


def test_one_english_word_can_lead():
    text = "Sourdough needs time. A good sourdough rises in a cool kitchen. Bake the sourdough hot."
    assert phrases(text, lang="en")[0].lower() == "sourdough"
