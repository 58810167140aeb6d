"""The servers of the catalogue, and the versions that the shipped suite was measured on."""

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe, ModelFile

CUT_OFF = "2026-12-24T00:00:00Z"
"""No package published later is installed, which fixes the versions of indirect dependencies too."""

# Servers that accept this release of the SDK start much sooner with it.
_QUICK_SDK = ("mcp==1.9.4", "pydantic<2.12")
_TOOLBOX_SDK = "mcp==1.30.0"
_SCIPY = InstallRecipe(pip=(_TOOLBOX_SDK, "numpy==2.4.6", "scipy==1.17.1"))
_SDK_ONLY = InstallRecipe(pip=(_TOOLBOX_SDK,))
_MINILM = {
    path: ModelFile("Xenova/all-MiniLM-L6-v2", path, sha256)
    for path, sha256 in {
        "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "config.json": "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7",
        "special_tokens_map.json": "b6d346be366a7d1d48332dbc9fdf3bf8960b5d879522b7799ddba59e76237ee3",
        "tokenizer_config.json": "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
        "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    }.items()
}
_CHROMA_MODEL = "home/.cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx/"

# fmt: off
ENTRIES = (
    CatalogueEntry(
        "files", "utility", "Read, write, edit, move and search files.",
        InstallRecipe(npm=("@modelcontextprotocol/server-filesystem@2026.8.31",)),
        "mcp-server-filesystem", ("${workspace}",),
    ),
    CatalogueEntry(
        "calculator", "utility", "Evaluate arithmetic expressions.",
        InstallRecipe(pip=("mcp-server-calculator==0.2.1", *_QUICK_SDK)), "mcp-server-calculator",
    ),
    CatalogueEntry(
        "sqlite", "utility", "Query and change the SQLite database data.db.",
        InstallRecipe(pip=("mcp-server-sqlite==2025.4.25", *_QUICK_SDK)),
        "mcp-server-sqlite", ("--db-path", "${workspace}/data.db"),
    ),
    CatalogueEntry(
        "duckdb", "finance and market data", "Run analytical SQL over CSV, JSON and Parquet files.",
        InstallRecipe(
            pip=("mcp-server-motherduck==1.1.0",),
            prepare="import duckdb; duckdb.connect('empty.duckdb').close()",
        ),
        # On a read-only database it connects anew for each call, so only the files it writes last.
        "mcp-server-motherduck", ("--db-path", "${server}/empty.duckdb"),
    ),
    CatalogueEntry(
        "excel", "finance and market data", "Create, edit, chart and read Excel workbooks.",
        InstallRecipe(pip=("excel-mcp-server==2.2.2",)),
        "excel-mcp-server", ("stdio", "--allow-dir", "${workspace}"),
    ),
    CatalogueEntry(
        "indicators", "finance and market data", "Compute technical indicators of price series, with TA-Lib.",
        InstallRecipe(pip=("ta-lib-mcp-server[talib]==0.1.1", "mcp<2"), python=">=3.13,<3.14"), "ta-lib-mcp",
    ),
    CatalogueEntry(
        "word", "content and design", "Create, edit and read Word documents.",
        InstallRecipe(pip=("office-word-mcp-server==1.1.11", "fastmcp==2.8.1", *_QUICK_SDK)),
        "word_mcp_server",
    ),
    CatalogueEntry(
        "slides", "content and design", "Build PowerPoint decks, which stay in memory until saved.",
        InstallRecipe(pip=("office-powerpoint-mcp-server==2.0.7", *_QUICK_SDK)), "ppt_mcp_server",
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
        InstallRecipe(pip=("ffmpeg-mcp-lite==0.2.2", *_QUICK_SDK)),
        "ffmpeg-mcp-lite", env={"FFMPEG_OUTPUT_DIR": "${workspace}"}, programs=("ffmpeg", "ffprobe"),
    ),
    CatalogueEntry(
        "git", "development", "Inspect, branch and commit to Git repositories.",
        InstallRecipe(pip=("mcp-server-git==2026.10.19",)), "mcp-server-git", programs=("git",),
    ),
    CatalogueEntry(
        "eslint", "development", "Lint JavaScript files.",
        InstallRecipe(npm=("@eslint/mcp@0.3.13",)), "mcp", licence="Apache-2.0",
        stateful=True,  # It keeps the configuration modules that it has imported.
    ),
    CatalogueEntry(
        "syntax", "development", "Search and analyse the source of registered projects, with tree-sitter.",
        InstallRecipe(pip=("mcp-server-tree-sitter==0.7.0", "mcp<2", "tree-sitter-language-pack<1")),
        "mcp-server-tree-sitter", stateful=True,
    ),
    CatalogueEntry(
        "browser", "development", "Open, operate and photograph web pages in Chromium, with Playwright.",
        InstallRecipe(npm=("@playwright/mcp@0.0.86",)),
        # Chromium's sandbox cannot start within ours. Logs and unnamed snapshots stay out of the workspace.
        "playwright-mcp",
        ("--headless", "--isolated", "--no-sandbox", "--executable-path=${chromium}",
         "--output-dir=/tmp/pages"),
        licence="Apache-2.0", programs=("chromium",), stateful=True, uses_service=True,
    ),
    CatalogueEntry(
        "memory", "research and knowledge", "Keep a graph of entities, facts and relations in memory.jsonl.",
        InstallRecipe(npm=("@modelcontextprotocol/server-memory@2026.8.31",)),
        "mcp-server-memory", env={"MEMORY_FILE_PATH": "${workspace}/memory.jsonl"},
    ),
    CatalogueEntry(
        "thinking", "research and knowledge", "Record a numbered train of thought, with branches.",
        InstallRecipe(npm=("@modelcontextprotocol/server-sequential-thinking@2026.8.31",)),
        "mcp-server-sequential-thinking", env={"DISABLE_THOUGHT_LOGGING": "true"}, stateful=True,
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
            model_files={_CHROMA_MODEL + path.removeprefix("onnx/"): file for path, file in _MINILM.items()},
        ),
        "chroma-mcp", ("--client-type", "persistent", "--data-dir", "${workspace}/chroma"),
        licence="Apache-2.0", stateful=True, home_folders=(".cache/chroma",),
    ),
    CatalogueEntry(
        "time", "life services", "Tell the time, and convert it between time zones.",
        InstallRecipe(pip=("mcp-server-time==2026.10.19",)), "mcp-server-time", ("--local-timezone", "UTC"),
    ),
    CatalogueEntry(
        "gis", "life services", "Measure, join, clip and convert map layers and geometries.",
        InstallRecipe(pip=("gis-mcp==0.15.0",)), "gis-mcp", env={"GIS_MCP_STORAGE_PATH": "${workspace}"},
    ),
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
            model_files={f"model/{path}": _MINILM[path] for path in ("onnx/model.onnx", "tokenizer.json")},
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
