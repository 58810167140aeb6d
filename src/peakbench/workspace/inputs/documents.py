"""Documents and collections of short texts, with planted facts for a search to find."""

import html
import textwrap
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from random import Random
from threading import Lock

from peakbench.workflow.inputs import TOPICS, Recipe
from peakbench.workspace.inputs.office import write_docx
from peakbench.workspace.inputs.prose import heading, paragraph, spaced
from peakbench.workspace.inputs.tables import Table, save

PARAGRAPHS_A_SECTION = 4
LINES_A_PAGE = 52
REPEAT_EVERY = 20
_MATPLOTLIB_SETTINGS = Lock()  # They are shared by all threads.


def _blocks(recipe: Recipe) -> Iterator[tuple[str, str]]:
    """Each heading and paragraph, with its HTML tag."""
    random, topics = Random(recipe.seed), cycle(recipe.topics or TOPICS)
    facts = spaced(recipe.facts, recipe.amount)
    yield "h1", recipe.title or "Report"
    for index in range(recipe.amount):
        if index % PARAGRAPHS_A_SECTION == 0:
            topic = next(topics)
            yield "h2", heading(topic, random)
        yield "p", facts.get(index) or paragraph(topic, random)


def write_document(recipe: Recipe, path: Path) -> None:
    blocks = list(_blocks(recipe))
    if path.suffix == ".pdf":
        _write_pdf([line for _, text in blocks for line in (*textwrap.wrap(text, 100), "")], path)
        return
    if path.suffix == ".docx":
        write_docx(blocks, path)
        return
    if path.suffix == ".html":
        head = f'<head><meta charset="utf-8"><title>{html.escape(blocks[0][1])}</title></head>'
        body = "\n".join(f"<{tag}>{html.escape(text, quote=False)}</{tag}>" for tag, text in blocks)
        whole = f'<!doctype html>\n<html lang="en">{head}<body><article>\n{body}\n</article></body></html>'
    else:
        marks = {"h1": "# ", "h2": "## "} if path.suffix == ".md" else {}
        whole = "\n\n".join(marks.get(tag, "") + text for tag, text in blocks)
    path.write_text(whole + "\n", encoding="utf-8", newline="")


def _write_pdf(lines: list[str], path: Path) -> None:
    from matplotlib import style
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    settings = {"pdf.use14corefonts": True, "font.weight": "medium", "text.parse_math": False}
    undated = {"CreationDate": None, "Creator": None, "Producer": None}
    with _MATPLOTLIB_SETTINGS, style.context(["default", settings]), PdfPages(path, metadata=undated) as pdf:
        for first in range(0, len(lines), LINES_A_PAGE):
            page = Figure(figsize=(8.27, 11.69))
            for row, line in enumerate(lines[first : first + LINES_A_PAGE]):
                page.text(0.1, 0.93 - row * 0.0168, line, size=10)
            pdf.savefig(page)


def write_corpus(recipe: Recipe, path: Path) -> None:
    random, facts = Random(recipe.seed), spaced(recipe.facts, recipe.amount)
    records: list[tuple[str, str, str, int, str]] = []
    for index in range(recipe.amount):
        topic = random.choice(recipe.topics or TOPICS)
        title, text = heading(topic, random), paragraph(topic, random, 3)
        if index in facts:
            title, text = "Note", facts[index]
        elif (index + 1) % REPEAT_EVERY == 0 and (original := index - REPEAT_EVERY // 2) not in facts:
            _, title, topic, _, text = records[original]
            text = f"Again: {text}"  # Real collections hold near copies.
        records.append((f"doc-{index + 1:04}", title, topic, random.randint(2015, 2026), text))
    if path.suffix:
        fields = ("id", "title", "topic", "year", "text")
        table: Table = dict(zip(fields, map(list, zip(*records, strict=True)), strict=True))
        save(table, recipe, path)
        return
    path.mkdir()
    for name, title, _, _, text in records:
        (path / f"{name}.md").write_text(f"# {title}\n\n{text}\n", encoding="utf-8", newline="")
