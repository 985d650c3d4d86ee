"""Real PDF files, written without a library."""

from hashlib import md5

_PADDING = bytes.fromhex("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A")
_PICTURE = b"q 595 0 0 842 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID \x10\xf0\xf0\x10 EI Q\n"


def lines_at(lines, x=72, y=740, size=11):
    """What draws lines one below the other on an A4 page, from the bottom left corner's point."""
    return [(text, x, y - 1.25 * size * n, size) for n, text in enumerate(lines) if text]


def make_pdf(*pages, turned=False, **info):
    """A PDF. A page is a text with line breaks, or a list of `(text, x, y, size)`.

    `info` is its metadata, such as `Title`, `Author` and `CreationDate="D:20240305100000+01'00'"`.
    """
    pages = [lines_at(page.split("\n")) if isinstance(page, str) else page for page in pages]
    turn = b"0 1 -1 0 842 0 cm\n" if turned else b""
    streams = [turn + b"".join(_drawn(*line) for line in page) for page in pages]
    return _file(streams, info, box=b"842 595] /Rotate 90" if turned else b"595 842]")


def scanned_pdf(stamp=""):
    """A PDF whose page is a picture."""
    return _file([_PICTURE + (_drawn(stamp, 72, 20, 8) if stamp else b"")], {})


def encrypted_pdf(text="Vertraulich", password="geheim"):
    """A PDF under the standard security handler, revision 2. An empty password opens by itself."""
    padded = (password.encode() + _PADDING)[:32]
    owner = _rc4(md5(_PADDING[::-1]).digest()[:5], padded)
    key = md5(padded + owner + b"\xfc\xff\xff\xff" + b"id").digest()[:5]
    stream = _rc4(md5(key + b"\x05\0\0\0\0").digest()[:10], _drawn(text, 72, 740, 11))
    lock = f"/Filter /Standard /V 1 /R 2 /P -4 /O <{owner.hex()}> /U <{_rc4(key, _PADDING).hex()}>"
    return _file([stream], {}, trailer=f"/Encrypt << {lock} >> /ID [(id) (id)]".encode())


def _drawn(text, x, y, size):
    return f"BT /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n".encode()


def _file(streams, info, box=b"595 842]", trailer=b""):
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(streams)))
    values = " ".join(f"/{k} <FEFF{v.encode('utf-16-be').hex()}>" for k, v in info.items())
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(streams)} >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        f"<< {values} >>".encode(),
    ]
    for stream in streams:
        objects.append(b"<< /Length %d >>\nstream\n%b\nendstream" % (len(stream), stream))
        page = b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 %b /Contents %d 0 R"
        objects.append(page % (box, len(objects)) + b" /Resources << /Font << /F 3 0 R >> >> >>")
    data, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = b"trailer\n<< /Size %d /Root 1 0 R /Info 4 0 R %b >>\n" % (size, trailer)
    return b"%bxref\n0 %d\n%b%bstartxref\n%d\n%%%%EOF\n" % (data, size, table, end, len(data))


def _rc4(key, data):
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    out, j = bytearray(), 0
    for n, byte in enumerate(data, 1):
        i = n % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        out.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(out)
