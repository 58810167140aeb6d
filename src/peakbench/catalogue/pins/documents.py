"""Servers for documents, media and search."""

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe
from peakbench.catalogue.pins.shared import MINILM, QUICK_SDK

_CHROMA_MODEL = "home/.cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx/"

# fmt: off
ENTRIES = (
    CatalogueEntry(
        "word", "content and design", "Create, edit and read Word documents.",
        InstallRecipe(pip=("office-word-mcp-server==1.1.11", "fastmcp==2.8.1", *QUICK_SDK)),
        "word_mcp_server",
    ),
    CatalogueEntry(
        "slides", "content and design", "Build PowerPoint decks, which stay in memory until saved.",
        InstallRecipe(pip=("office-powerpoint-mcp-server==2.0.7", *QUICK_SDK)), "ppt_mcp_server",
        stateful=True,
    ),
    CatalogueEntry(
        "pandoc", "content and design", "Convert documents between Markdown, HTML, Word, EPUB and more.",
        InstallRecipe(pip=("mcp-pandoc==0.11.1",)), "mcp-pandoc", programs=("pandoc",),
    ),
    CatalogueEntry(
        "charts", "content and design", "Draw charts with Apache ECharts.",
        InstallRecipe(npm=("mcp-echarts@0.7.1",)), "mcp-echarts",
    ),
    CatalogueEntry(
        "ffmpeg", "content and design", "Inspect, cut, join, convert and compress video and sound.",
        InstallRecipe(pip=("ffmpeg-mcp-lite==0.2.2", *QUICK_SDK)),
        "ffmpeg-mcp-lite", env={"FFMPEG_OUTPUT_DIR": "${workspace}"}, programs=("ffmpeg", "ffprobe"),
    ),
    CatalogueEntry(
        "fetch", "research and knowledge", "Fetch a web page and extract its article as Markdown.",
        InstallRecipe(
            pip=("mcp-server-fetch==2026.10.24",),
            npm=("@mozilla/readability@0.6.0", "jsdom@26.1.0", "minimist@1.2.8"),
            npm_folder="env/lib/*/site-packages/readabilipy/javascript",
        ),
        "mcp-server-fetch", ("--allow-private-ips",), uses_service=True,
    ),
    CatalogueEntry(
        "markitdown", "research and knowledge", "Read PDF, Word, Excel, PowerPoint or HTML as Markdown.",
        InstallRecipe(pip=("markitdown-mcp==0.0.1a8",)), "markitdown-mcp",
    ),
    CatalogueEntry(
        "chroma", "research and knowledge", "Keep documents in a vector database and search them by meaning.",
        InstallRecipe(
            pip=("chroma-mcp==0.2.6", "pydantic<2.13"),
            model_files={_CHROMA_MODEL + path.removeprefix("onnx/"): file for path, file in MINILM.items()},
        ),
        "chroma-mcp", ("--client-type", "persistent", "--data-dir", "${workspace}/chroma"),
        licence="Apache-2.0", stateful=True, home_folders=(".cache/chroma",),
    ),
)
# fmt: on
