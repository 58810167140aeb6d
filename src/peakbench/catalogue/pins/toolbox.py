"""The servers of our own toolbox."""

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe
from peakbench.catalogue.pins.shared import MINILM

_TOOLBOX_SDK = "mcp==1.30.0"
_SCIPY = InstallRecipe(pip=(_TOOLBOX_SDK, "numpy==2.4.6", "scipy==1.17.1"))
_SDK_ONLY = InstallRecipe(pip=(_TOOLBOX_SDK,))

# fmt: off
ENTRIES = (
    CatalogueEntry("archives", "utility", "Pack, unpack, list and checksum files.", _SDK_ONLY),
    CatalogueEntry(
        "images", "content and design", "Resize, adjust, caption and combine photos.",
        InstallRecipe(pip=(_TOOLBOX_SDK, "pillow==13.0.0")),
    ),
    CatalogueEntry(
        "portfolio", "finance and market data",
        "Measure, optimise, backtest and simulate portfolios from a price history.", _SCIPY,
    ),
    CatalogueEntry(
        "markets", "finance and market data",
        "Get (synthetic) quotes, price histories and exchange rates from a rate-limited service.",
        _SDK_ONLY, uses_service=True,
    ),
    CatalogueEntry(
        "embeddings", "research and knowledge",
        "Search, group and de-duplicate texts by meaning, with a local sentence-embedding model.",
        InstallRecipe(
            pip=(_TOOLBOX_SDK, "numpy==2.4.6", "onnxruntime==1.32.0", "tokenizers==1.0.0"),
            model_files={f"model/{path}": MINILM[path] for path in ("onnx/model.onnx", "tokenizer.json")},
        ),
        env={"EMBEDDINGS_MODEL": "${server}/model"},
    ),
    CatalogueEntry(
        "literature", "research and knowledge", "Search a rate-limited index of (synthetic) research papers.",
        _SDK_ONLY, uses_service=True,
    ),
    CatalogueEntry(
        "ocr", "life services", "Read the text of scanned pages and receipts, with Tesseract.",
        _SDK_ONLY, programs=("tesseract",),
    ),
    CatalogueEntry(
        "routing", "life services", "Plan routes, rounds and service areas on a road network.", _SCIPY
    ),
    CatalogueEntry(
        "city", "life services",
        "Find addresses, places and forecasts in a (synthetic) city, from a rate-limited service.",
        _SDK_ONLY, uses_service=True,
    ),
)
# fmt: on
