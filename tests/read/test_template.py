from keywd_scrapy.read.page import Block, text_key
from keywd_scrapy.read.template import is_template, main_text

BANNER = "Der Bote feiert Geburtstag, und alle Leser sind zum Fest am Samstag eingeladen."


def keys(*texts):
    return {text_key(text) for text in texts}


def test_a_key_is_the_same_in_every_process_and_fits_sqlite():
    assert text_key("Grüße") == 480575330471420818


def test_template_stands_on_five_pages_and_a_fifth_of_the_site():
    assert [is_template(count, 6) for count in (4, 5)] == [False, True]
    assert [is_template(count, 1000) for count in (199, 200)] == [False, True]


def test_template_is_left_out_even_where_it_outweighs_the_text():
    blocks = [Block(BANNER), Block("Kurz."), Block("Reserve.", main=False)]
    assert main_text(blocks) == f"{BANNER}\nKurz."
    assert main_text(blocks, keys(BANNER), 8) == "Kurz."


def test_spare_prose_stands_in_when_all_else_is_template():
    blocks = [Block(BANNER), Block("Reserve.", main=False), Block("Fußzeile.", main=False)]
    assert main_text(blocks, keys(BANNER, "Fußzeile."), 100) == "Reserve."


def test_a_page_never_loses_all_its_text():
    assert main_text([Block(BANNER)], keys(BANNER), 100) == BANNER


def test_near_copies_keep_the_paragraphs_that_they_share():
    shared = [f"Dies ist der gemeinsame Absatz Nummer {number}." for number in range(4)]
    blocks = [*map(Block, shared), Block("Ein eigener Satz.")]
    assert main_text(blocks, keys(*shared), 8) == main_text(blocks)
    assert main_text(blocks, keys(*shared), 500) == "Ein eigener Satz."
