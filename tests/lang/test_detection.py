import pytest

from keywd_scrapy.lang.detection import detect

GERMAN = "Der Stadtrat hat sich nach langer Debatte für eine neue Brücke entschieden. "
ENGLISH = "The council has decided that the town would build a new bridge. "


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("de", "Der Hund bellt."),
        ("de", "Katze Hund Maus"),
        ("en", "The dog barks."),
        ("fr", "Le chat mange la souris."),
        ("zh", "用 Samba 设置 Windows 共享"),
        ("ja", "猫がソファで寝ています。"),
        ("ko", "고양이가 소파에서 잔다"),
        ("es", "El gato come pescado en la casa de mi abuela."),
        ("it", "Il gatto dorme sul divano della nonna."),
        ("nl", "De kat slaapt op de bank van mijn oma."),
        ("ru", "Городской совет решил, что в следующем году будет построен новый мост."),
        ("en", "Source code for project.utils.defer"),
        (
            "en",
            "self.stats = stats ; crawler.signals.connect(o.spider_opened, signal=item_dropped)",
        ),
        ("und", "12 + 34 = 46"),
        ("und", ""),
    ],
)
def test_short_texts(code, text):
    assert detect(text) == code


def test_a_language_without_a_list_of_frequencies_is_still_found():
    afrikaans = (
        "Gister het ons saam met hulle vriende by 'n mooi plaas gaan kuier. Daar het ek vir my "
        "ouma gesê dat sy nie moet bekommer nie, want ons sal almal vanaand weer huis toe ry."
    )
    assert detect(afrikaans) == "af"


def test_the_larger_part_decides_wherever_it_stands():
    assert detect(ENGLISH * 50 + GERMAN * 150) == "de"
    assert detect(GERMAN * 50 + ENGLISH * 150) == "en"
    assert detect(GERMAN * 3 + "自由软件") == "de"


def test_code_and_what_is_left_untranslated_do_not_decide():
    french = (
        "Le paquet est installé dans le dossier, et il peut être mis à jour sans redémarrage.\n"
    )
    code = "$ sudo apt-get install --no-install-recommends build-essential linux-headers-amd64\n"
    assert detect(code * 20 + french * 9 + f"{ENGLISH}\n" * 14) == "fr"
    assert detect(code * 20 + french * 3 + f"{ENGLISH}\n" * 30) == "en"
    assert (
        detect(code * 10 + "这个软件包安装在目录里，可以随时更新，不必重新启动系统。\n" * 5) == "zh"
    )


def test_a_language_without_markers_outweighs_what_is_left_in_english():
    spanish = (
        "El ayuntamiento decidió ayer que la ciudad construirá un puente nuevo sobre el río.\n"
    )
    assert detect(spanish * 10 + f"{ENGLISH}\n" * 10) == "es"
    assert detect(spanish * 2 + f"{ENGLISH}\n" * 20) == "en"
