"""The smallest Word and Excel files that their readers accept."""

import zipfile
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from string import ascii_uppercase
from xml.sax.saxutils import escape

_SCHEMAS = "http://schemas.openxmlformats.org"
_TYPES = "application/vnd.openxmlformats-officedocument"
_WORD = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_SHEET = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_COLUMNS = ["".join(letters) for length in (1, 2) for letters in product(ascii_uppercase, repeat=length)]


def write_docx(blocks: Iterable[tuple[str, str]], path: Path) -> None:
    """Write a Word file from texts with their HTML tags."""
    names = {"p": "Normal", **{f"h{level}": f"heading {level}" for level in (1, 2, 3)}}
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{tag}" w:default="{int(tag == "p")}">'
        f'<w:name w:val="{name}"/><w:rPr><w:b w:val="{int(tag != "p")}"/></w:rPr></w:style>'
        for tag, name in names.items()
    )
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{tag}"/></w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>'
        for tag, text in blocks
    )
    page = '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr>'
    document = f"<w:document {_WORD}><w:body>{body}{page}</w:body></w:document>"
    _pack(
        path,
        "wordprocessingml",
        "word/document",
        document,
        "styles",
        f"<w:styles {_WORD}>{styles}</w:styles>",
    )


def write_xlsx(rows: Sequence[Sequence[object]], path: Path) -> None:
    def cell(place: str, value: object) -> str:
        if type(value) in (int, float):
            return f'<c r="{place}"><v>{value}</v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(str(value))}</t></is></c>'

    data = "".join(
        f'<row r="{number}">{"".join(cell(f"{_COLUMNS[i]}{number}", v) for i, v in enumerate(row))}</row>'
        for number, row in enumerate(rows, start=1)
    )
    sheets = '<sheets><sheet name="Sheet1" sheetId="1" r:id="one"/></sheets>'
    book = f'<workbook {_SHEET} xmlns:r="{_RELATIONS}">{sheets}</workbook>'
    extent = f'<dimension ref="A1:{_COLUMNS[len(rows[0]) - 1]}{len(rows)}"/>'
    sheet = f"<worksheet {_SHEET}>{extent}<sheetData>{data}</sheetData></worksheet>"
    _pack(path, "spreadsheetml", "xl/workbook", book, "worksheet", sheet)


def _pack(path: Path, language: str, main: str, main_xml: str, part: str, part_xml: str) -> None:
    """A package of a main part, and one other beside it."""

    def relation(kind: str, target: str) -> str:
        link = f'<Relationship Id="one" Type="{_RELATIONS}/{kind}" Target="{target}.xml"/>'
        return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{link}</Relationships>'

    folder, name = main.split("/")
    main_type = "sheet" if folder == "xl" else "document"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/{main}.xml" ContentType="{_TYPES}.{language}.{main_type}.main+xml"/>'
        f'<Override PartName="/{folder}/{part}.xml" ContentType="{_TYPES}.{language}.{part}+xml"/></Types>',
        "_rels/.rels": relation("officeDocument", main),
        f"{main}.xml": main_xml,
        f"{folder}/_rels/{name}.xml.rels": relation(part, part),
        f"{folder}/{part}.xml": part_xml,
    }
    with zipfile.ZipFile(path, "w") as package:
        for member, xml in parts.items():
            package.writestr(zipfile.ZipInfo(member), xml, zipfile.ZIP_DEFLATED)
