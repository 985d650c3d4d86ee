"""Pages in which an audit finds nothing, until a fault is put in."""

from tests.support.corpora import prose


def sound_page(name, *more, links=(), title=None, head="", lang="de", text=None, without=()):
    """`without` names some of `title`, `description` and `h1`."""
    title = title or f"Neues aus {prose(name).split()[1]}"
    tags = {
        "title": f"<title>{title}</title>",
        "description": f'<meta name="description" content="Alles über die Seite {name}">',
        "h1": f'<h1 id="start">{title}</h1>',
    } | dict.fromkeys(without, "")
    menu = "".join(f'<a href="{link}">Zu {link}</a> ' for link in ["/", *links])
    body = "".join(f"<p>{paragraph}</p>" for paragraph in [text or prose(name, 5), *more])
    return (
        f'<!doctype html><html lang="{lang}"><head>{tags["title"]}{tags["description"]}{head}'
        f"</head><body><nav>{menu}</nav><article>{tags['h1']}{body}</article></body></html>"
    )


def about(subject, name, title=None, *more, **options):
    """A page whose text dwells on a subject."""
    sentences = prose(name, 5).split(". ")
    text = " ".join(f"Dank {subject} gilt: {sentence.rstrip('.')}." for sentence in sentences)
    return sound_page(name, *more, title=title or subject, text=text, **options)


def with_home(pages, *more_links):
    """The pages, and a start page that links to each."""
    return {"/": sound_page("home", links=[*pages, *more_links])} | pages
