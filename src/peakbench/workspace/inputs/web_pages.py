"""A shop's page of products, with faults for an accessibility audit to find."""

from html import escape
from pathlib import Path
from random import Random

from peakbench.workflow.inputs import Recipe
from peakbench.workspace.inputs.prose import heading, paragraph

_FAULTY_ONE_IN = 100
_PICTURE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"
_STYLE = (
    "main{display:grid;grid-template-columns:repeat(auto-fill,minmax(280px,1fr));gap:12px}"
    "article{border:1px solid #888;padding:8px}img{background:#9bc;width:48px;height:48px}"
)


def write_storefront(recipe: Recipe, path: Path) -> None:
    random, title = Random(recipe.seed), escape(recipe.title or "Shop")
    cards = []
    for index in range(recipe.amount):
        topic = random.choice(recipe.topics or ("cooking",))
        alt = ' alt="Cover"' if index % _FAULTY_ONE_IN else ""
        cards.append(
            f'<article id="item-{index + 1}"><img src="{_PICTURE}"{alt}>'
            f"<h2>{escape(heading(topic, random))}</h2><p>{escape(paragraph(topic, random, 10))}</p>"
            f'<b class="price">{random.randint(200, 9999) / 100:.2f}</b> <button>Add</button></article>\n'
        )
    head = (
        f'<meta charset="utf-8"><title>{title}</title><link rel="icon" href="data:,"><style>{_STYLE}</style>'
    )
    page = f'<!doctype html>\n<html lang="en"><head>{head}</head><body><h1>{title}</h1><main>\n'
    path.write_text(f"{page}{''.join(cards)}</main></body></html>\n", encoding="utf-8", newline="")
