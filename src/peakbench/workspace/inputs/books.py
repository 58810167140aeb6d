"""Long PDF files, typeset or scanned."""

import textwrap
import zlib
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

from peakbench.workflow.inputs import TOPICS, Recipe
from peakbench.workspace.inputs.media import SCAN_DPI, scanned_page
from peakbench.workspace.inputs.prose import heading, paragraph, spaced

PARAGRAPHS_A_PAGE = 5
_PAGE = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
_FONT = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"


def _pages(recipe: Recipe, paragraphs: int) -> Iterator[list[str]]:
    """Each page's lines. A planted fact comes before a paragraph."""
    random, facts = Random(recipe.seed), spaced(recipe.facts, paragraphs)
    for page, first in enumerate(range(0, paragraphs, PARAGRAPHS_A_PAGE)):
        topics = recipe.topics or TOPICS
        topic = topics[page % len(topics)]
        texts = [f"{recipe.title or 'Report'}, page {page + 1}", heading(topic, random)]
        for index in range(first, min(first + PARAGRAPHS_A_PAGE, paragraphs)):
            texts += filter(None, [facts.get(index), paragraph(topic, random)])
        yield [line for text in texts for line in (*textwrap.wrap(text, 80), "")]


def write_scanned_book(recipe: Recipe, path: Path) -> None:
    pages = enumerate(_pages(recipe, recipe.amount))
    first, *rest = (scanned_page(lines, recipe.seed + number) for number, lines in pages)
    undated = {"title": recipe.title, "creationDate": None, "modDate": None}
    first.save(path, "PDF", save_all=True, append_images=rest, resolution=SCAN_DPI, quality=92, **undated)


def write_book(recipe: Recipe, path: Path) -> None:
    """Write the PDF's objects directly, since matplotlib would take minutes over a thousand pages."""
    kids = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(recipe.amount))
    tree = b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, recipe.amount)
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", tree, _FONT]
    for lines in _pages(recipe, recipe.amount * PARAGRAPHS_A_PAGE):
        shown = b"".join(b"<%s>'" % line.encode("cp1252").hex().encode() for line in lines)
        content = zlib.compress(b"BT/F 11 Tf 14 TL 70 800 Td%s ET" % shown)
        objects.append(_PAGE % (len(objects) + 2))
        objects.append(b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(content), content))
    parts = [b"%PDF-1.4\n", *(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, start=1))]
    *starts, end = accumulate(map(len, parts))
    parts.append(b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1))
    parts += [b"%010d 00000 n \n" % start for start in starts]
    parts.append(b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, end))
    path.write_bytes(b"".join(parts))
