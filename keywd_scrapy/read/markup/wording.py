"""Lines that give themselves away by their wording, in German, English, French and Chinese."""

import re
from functools import cache


def _words(text: str) -> list[str]:
    """They are separated by white space. Within one, `_` stands for a space."""
    return [word.replace("_", " ") for word in text.split()]


def _any_of(patterns: str) -> str:
    return "|".join(_words(patterns))


_COMMENTS = _any_of(
    r"""(\d+_|keine_|no_)?((leser|nutzer)-?)?(kommentare|comments|commentaires|网友评论)[\W\d]*$
    (\d+|ein|one)_(kommentare?|antwort(en)?|gedanken?|comments?|responses?|thoughts?)(_zu|_to|_on|$)
    (schreibe|hinterlasse)\w*_(sie_)?einen_kommentar leave_a_(reply|comment) lesermeinungen$"""
)
_SIGNPOSTS = _any_of(
    r"""lesen_sie_(auch|mehr|hier|dazu) lies_auch mehr_(zum_thema|themen|dazu|lesen) meistgelesen
    (das|dies)_könnte_(sie|dich|ihnen|dir|euch)_auch auch_(interessant|lesenswert) weiterlesen\b
    (ähnliche|verwandte|weitere|empfohlene|neueste|mehr)_(artikel|beiträge|themen|news|nachrichten)\W*$
    (schlagw[oö]rte?r?|stichworte|tags?|tagged|filed_under|see_also|related)(:|$) über_d\w+_autor
    ((artikel|beitrag|seite)_)?teilen\W*$ (anzeige|werbung|advertisement|publicité|partager)\W*$
    read_(more|also|next)\b also_read\b related_(articles|posts|stories|content|topics) more_from\b
    you_(may|might)_(also_)?like recommended(_for_you)?$ most_(read|popular)$ about_the_author
    share(_this(_\w+)?|_on_\w+)?\W*$ [àa]_lire_(aussi|également) lire_(aussi|la_suite)
    sur_le_même_(sujet|thème) 相关(阅读|文章|新闻|推荐) 推荐阅读 分享到 责任编辑"""
)
_READ_MORE = _any_of(
    r"""(weiterlesen|mehr(_lesen|_erfahren)?|zum_artikel|(read_)?more|continue_reading|read_on)\W*$
    (lire_la_suite|en_savoir_plus|阅读全文|阅读更多|查看详情)\W*$"""
)
_LONGEST_READ_MORE = 24
_CREDITS = _any_of(
    r"""© all_rights_reserved alle_rechte_vorbehalten tous_droits_réservés getty_images
    (^|[(|/.]_?)((symbol|archiv)?fotos?|photos?|bild(quelle)?|image|credits?)_?:.{,60}$"""
)
_OFFERS = _any_of(
    r"""(unsere[nm]?|zum|our|notre)_(\S+_){,2}\S*newsletter newsletter_(abonnieren|bestellen)
    subscribe_(to_our|now|today|here) please_subscribe sign_up_(for_our|to_our|here|now)
    follow_(us\b|@|.{,40}on_(twitter|facebook|instagram)) folgen?_(sie_)?uns\b suivez-nous
    abonnez-vous jetzt_(\S+_){,3}(abonnieren|registrieren|anmelden|spenden) affiliate.{,20}link
    (wir|diese_(web)?se?ite)_(verwende|nutz|benutz)\w+_cookies (we|this_(web)?site)_uses?_cookies
    (nous|ce_site)_utilis\w+_des_cookies cookies_(akzeptieren|zulassen) unterstützen_sie_uns\b
    aktivieren_sie_javascript please_enable_javascript externe[nr]_inhalt
    dieser_(eintrag|beitrag)_wurde this_entry_was_posted"""
)
_PAYWALL = _any_of(
    r"""(nur|exklusiv)_für_(\S+_)?\S*abonnent (bereits|schon)_(\S+_)?\S*abonnent\S*\?
    um_(\S+_){,5}(weiterzulesen|weiterlesen_zu|vollständig_zu_lesen) jetzt_(\S+_){1,4}weiterlesen
    lesen_sie_(\S+_){,3}weiter_mit subscribers?[_-]only already_a_subscriber
    to_(continue|keep)_reading to_(read|view)_the_full_(story|article) réservée?_aux_abonnés
    weiterlesen_mit déjà_abonné 付费(阅读|内容) 订阅后"""
)
# Few lines hold any of these, and looking for them costs far less than the patterns above.
_CREDIT_CUES = _words("© reserved vorbehalten réservés getty foto photo bild image credit")
_OFFER_CUES = _words(
    """newsletter subscri sign_up follow folge suivez abonn jetzt affiliate cookies unterstützen
    javascript extern dieser_e dieser_b entry"""
)
_PAYWALL_CUES = _words("abonn lesen subscriber reading the_full 付费 订阅")
_DATES = _any_of(
    r"""\d\d?\._?\d\d?\._?\d{2}(\d\d)?\b(?!\.\d) \d{4}[-/年]\d\d?[-/月]\d\d? \d\d?/\d\d?/\d{4}
    (\d\d?\S{,2}_)?\b(jan|jän|feb|fév|m[aä]r|a[pv]r|ma[iy]|ju[nli]|aug|aoû|sep|o[ck]t|nov|d[eé][cz])\w*\.?,?_(\d\d?\S{,2},?_)?\d{4}
    \d\d?[:.]\d\d_uhr (heute|gestern|today|yesterday),?_(um_|at_)?\d\d?:\d\d
    vor_(\d+|eine[mr])_(sekunde|minute|stunde|tag|woche|monat)(e?n)?\b
    \d+_(minute|hour|day|week|month)s?_ago il_y_a_\d+_(minute|heure|jour)s?"""
)
_COUNTERS = _any_of(
    r"""(?<![\d.,])\d[\d.,]*_?(kommentare?|aufrufe|(mal|x|×)_(gelesen|angesehen)|comments?|views|vues)\b
    lese(zeit|dauer):?_(ca\._)?\d+_min\w* \d+_min\w*\.?_(lesezeit|lesedauer|read|de_lecture)\b"""
)
# Opening hours, and a date that something is said of, are what a page has to tell.
_APPOINTMENT = _any_of(
    r"""\d\d?[:.]\d\d(_uhr)?_?([-–]|bis)_?\d\d?[:.]\d\d_uhr \b(ab|bis)_(\d|zum|dem)
    geschlossen geöffnet einlass beginn entfällt abgesagt"""
)
_STAMPS = _any_of(
    r"""stand veröffentlicht aktualisiert geändert erstellt erzeugt geschrieben verfasst datum
    zuletzt letzte_(änderung|aktualisierung) published posted updated last_(updated?|modified)
    generated publié mis_à_jour dernière_m\w+ 发布时间 更新时间"""
)

_compiled = cache(re.compile)  # On first use: skimming needs few of these.
_OPENS_COMMENTS = re.compile(_COMMENTS)
_SIGNPOST = re.compile(rf"\W*({_COMMENTS}|{_SIGNPOSTS})")
_NOTICES = ((_CREDIT_CUES, _CREDITS), (_OFFER_CUES, _OFFERS), (_PAYWALL_CUES, _PAYWALL))
_DIGIT = re.compile(r"\d")
_DATE = f"{_DATES}|{_COUNTERS}"
_STAMP = re.compile(rf"\W*({_STAMPS})\b")
_BYLINE = re.compile(r"([Vv]on|[Bb]y|[Pp]ar|Autor(in)?:|Text:)( (und|and|et|[A-ZÄÖÜÉ]\S*)){2,6}")
_SENTENCE_ENDS = (".", "!", "?", ":", "。")


def opens_comments(text: str) -> bool:
    """Whether a heading announces readers' comments."""
    return bool(_OPENS_COMMENTS.match(text.lower()))


def is_signpost(text: str) -> bool:
    """Whether a line announces something other than the article: "Read more", "3 comments"."""
    return len(text) < 160 and bool(_SIGNPOST.match(text.lower()))


def ends_in_read_more(text: str) -> bool:
    """Whether a line's last words are those that lead from a teaser to its article."""
    return bool(_compiled(_READ_MORE).search(text[-_LONGEST_READ_MORE:].lower()))


def is_stock_phrase(text: str) -> bool:
    """Whether a line is a signpost, a credit, a date line, or the publisher's offer or request."""
    return is_signpost(text) or _says(_NOTICES, text) or _is_dateline(text)


def is_paywall_notice(text: str) -> bool:
    """Whether a line says that the rest is for subscribers."""
    return _says(_NOTICES[2:], text)


def _is_dateline(text: str) -> bool:
    """Whether a line only says who wrote a text, or when, or how often it was read."""
    if len(text) > 100:
        return False
    sentence = text.endswith(_SENTENCE_ENDS)
    low = text.lower()
    may_be_dated = _DIGIT.search(text) or "or einem " in text or "or einer " in text
    rest, dates = _compiled(_DATE).subn("", low) if may_be_dated else (low, 0)
    if not dates:
        return not sentence and bool(_BYLINE.fullmatch(text))
    if _STAMP.match(low) or _BYLINE.match(text):
        return len(rest) < 45 or not sentence
    is_bare = len(rest) < 5 or (len(rest) < 25 and not sentence and ": " not in rest)
    return is_bare and not _compiled(_APPOINTMENT).search(low)


def _says(notices: tuple[tuple[list[str], str], ...], text: str) -> bool:
    """Longer lines are paragraphs that may merely talk about such things."""
    if len(text) <= 300:
        low = text.lower()
        for cues, pattern in notices:
            for cue in cues:
                if cue in low and _compiled(pattern).search(low):
                    return True
    return False
