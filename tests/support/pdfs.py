"""Writes small PDFs, placing each line of text where a test wants it."""

import textwrap

_FONTS = {"R": "Times-Roman", "B": "Times-Bold", "I": "Times-Italic", "T": "Courier"}
_HEIGHT = 792
IMAGE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"


def line(text, x, y, size=10, font="R"):
    """`y` is the baseline, in points from the top of the page."""
    return f"BT /{font} {size} Tf {x} {_HEIGHT - y} Td <{text.encode('cp1252').hex()}> Tj ET"


def column(blocks, x, y, width=50):
    """Paragraphs wrapped at `width` characters, or at each "|". A header starts with "# "."""
    drawn = []
    for block in blocks:
        if block.startswith("# "):
            drawn.append(line(block[2:], x, y + 10, 12, "B"))
            y += 28
            continue
        rows = block.split("|") if "|" in block else textwrap.wrap(block, width)
        for number, row in enumerate(rows):
            drawn.append(line(row, x + 10 * (number == 0), y))
            y += 12
    return drawn


def write_pdf(path, pages, encrypted=False):
    """Each page is a list of what `line` and `column` give."""
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in _FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        stream = "\n".join(page)
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 {_HEIGHT}]"
            f"/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    key = f"<{'ab' * 32}>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -44/O{key}/U{key}>>/ID[{key}{key}]"
    trailer = f"<</Size {len(objects) + 1}/Root 1 0 R{lock * encrypted}>>"
    text += f"xref\n0 {len(objects) + 1}\n{table}trailer\n{trailer}\nstartxref\n{len(text)}\n%%EOF"
    path.write_text(text, encoding="ascii", newline="\n")
    return path
