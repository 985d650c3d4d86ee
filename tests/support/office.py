"""Small files as Word, LibreOffice and Excel write them."""

import zipfile

import xlsxwriter

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_OPEN = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text")
)


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return path


def write_docx(path, body):
    document = f"<w:document {_WORD}><w:body>{body}</w:body></w:document>"
    return write_zip(path, {"word/document.xml": document})


def write_odt(path, body):
    content = f"<office:body><office:text>{body}</office:text></office:body>"
    root = "office:document-content"
    return write_zip(path, {"content.xml": f"<{root} {_OPEN}>{content}</{root}>"})


def write_xlsx(path, sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd.mm.yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path
