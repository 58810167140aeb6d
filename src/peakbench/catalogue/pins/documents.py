"""Servers for documents, media and search."""

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe
from peakbench.catalogue.pins.shared import MINILM, QUICK_SDK

_CHROMA_MODEL = "home/.cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx/"
_QDRANT_MODEL = "models/fast-all-MiniLM-L6-v2/"
# Tesseract's own threads mostly spin, which would be measured as work.
_ONE_OCR_THREAD = {"OMP_THREAD_LIMIT": "1"}
# The server has no option for a browser's path, so a script stands where Playwright expects its own.
_USE_SYSTEM_CHROMIUM = """
from pathlib import Path
for system in ("linux64", "linux-arm64", "mac-x64", "mac-arm64"):
    folder = Path(f"browsers/chromium_headless_shell-1260/chrome-headless-shell-{system}")
    folder.mkdir(parents=True)
    (folder / "chrome-headless-shell").write_text('#!/bin/sh\\nexec "$CHROMIUM" "$@"\\n')
    (folder / "chrome-headless-shell").chmod(0o755)
"""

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
    CatalogueEntry(
        "pdf_reader", "research and knowledge", "Read the text of PDF files or URLs, with PDF.js.",
        InstallRecipe(npm=("@sylphx/pdf-reader-mcp@2.4.0",)), "pdf-reader-mcp", uses_service=True,
    ),
    CatalogueEntry(
        "pdf_tools", "content and design", "Merge, split, render, redact, encrypt and OCR PDF files.",
        InstallRecipe(pip=("pdf-toolbox-mcp==0.1.6",), python=">=3.12,<3.14"), "pdf-toolbox-mcp",
        env={"PDF_TOOLBOX_WORKSPACE": "${workspace}", "PDF_TOOLBOX_TESS_LANG": "eng", **_ONE_OCR_THREAD},
        programs=("pdftoppm", "qpdf", "tesseract"),
    ),
    CatalogueEntry(
        "tesseract", "research and knowledge", "Recognise the text of images and PDFs, from files or URLs.",
        InstallRecipe(pip=("mcp-ocr==0.2.0", "mcp<2")), "mcp-ocr", env=_ONE_OCR_THREAD,
        programs=("pdftoppm", "tesseract"), uses_service=True,
    ),
    CatalogueEntry(
        "rapidocr", "research and knowledge", "Recognise text in photos, with PaddleOCR's neural networks.",
        InstallRecipe(pip=("rapidocr-mcp==0.4.0", *QUICK_SDK), python=">=3.13,<3.14"), "rapidocr-mcp",
    ),
    CatalogueEntry(
        "opencv", "content and design", "Filter, measure and match images and video frames, with OpenCV.",
        InstallRecipe(pip=("opencv-mcp-server==0.1.2", "mcp<2", "opencv-contrib-python<5")),
        "opencv-mcp-server", env={"PATH": "${server}/env/bin"},  # So it finds no viewer to open results in.
    ),
    CatalogueEntry(
        "kinocut", "content and design", "Edit, grade, subtitle, mix and package video, with FFmpeg.",
        InstallRecipe(pip=("kinocut==1.16.4",)), "kinocut", ("--mcp",),
        licence="Apache-2.0", programs=("ffmpeg", "ffprobe"),
    ),
    CatalogueEntry(
        "moviepy", "content and design", "Edit video and sound frame by frame, with MoviePy.",
        InstallRecipe(pip=("video-edit-mcp==0.1.1", "mcp<2"), python=">=3.11,<3.12"), "video-edit-mcp",
        env={"VIDEO_MCP_OUTPUT_DIR": "${workspace}", "IMAGEIO_FFMPEG_EXE": "${ffmpeg}"}, programs=("ffmpeg",),
        uses_service=True,
    ),
    CatalogueEntry(
        "mermaid", "content and design", "Draw Mermaid diagrams, in Chromium.",
        InstallRecipe(npm=("mcp-mermaid@0.4.1", "playwright@1.66.1"), prepare=_USE_SYSTEM_CHROMIUM),
        "mcp-mermaid",
        env={"PLAYWRIGHT_BROWSERS_PATH": "${server}/browsers", "CHROMIUM": "${chromium}"},
        programs=("chromium",),
    ),
    CatalogueEntry(
        "vault", "research and knowledge", "Index, search and edit a folder of Markdown notes.",
        InstallRecipe(pip=("markdown-vault-mcp==5.1.0",)), "markdown-vault-mcp", ("serve",),
        env={"MARKDOWN_VAULT_MCP_SOURCE_DIR": "${workspace}", "MARKDOWN_VAULT_MCP_READ_ONLY": "false",
             "MARKDOWN_VAULT_MCP_FILE_WATCHER": "false", "MARKDOWN_VAULT_MCP_BOOT_REINDEX": "false",
             "MARKDOWN_VAULT_MCP_STATE_PATH": "/tmp/state.json"},
        stateful=True,
    ),
    CatalogueEntry(
        "qdrant", "research and knowledge", "Remember notes in Qdrant, and find them by meaning.",
        InstallRecipe(
            pip=("mcp-server-qdrant==0.8.1",),
            model_files={_QDRANT_MODEL + path.removeprefix("onnx/"): file for path, file in MINILM.items()},
        ),
        "mcp-server-qdrant",
        env={"QDRANT_LOCAL_PATH": "${workspace}/qdrant", "COLLECTION_NAME": "notes",
             "FASTEMBED_CACHE_PATH": "${server}/models", "HF_HUB_OFFLINE": "1",
             "PYTHONHASHSEED": "0"},  # It pickles a set, whose order would differ from run to run.
        licence="Apache-2.0", stateful=True,
    ),
)
# fmt: on
