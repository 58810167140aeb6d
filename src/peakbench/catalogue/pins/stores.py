"""Servers for databases, caches, tables and calculation."""

from peakbench.catalogue.entry import Backend, CatalogueEntry, InstallRecipe
from peakbench.catalogue.pins.shared import QUICK_SDK

# fmt: off
_POSTGRESQL = Backend(
    "PostgreSQL",
    ("postgres", "-D", "${data}", "-p", "${port}", "-h", "127.0.0.1", "-k", "", "-c", "autovacuum=off"),
    "ready to accept connections", "PostgreSQL", refuses_root=True,
    stop_signal="SIGQUIT",  # It ends the processes of its sessions, which SIGKILL would not.
)
_EMPTY_POSTGRESQL = ("initdb", "-D", "${data}", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync")

ENTRIES = (
    CatalogueEntry(
        "calculator", "utility", "Evaluate arithmetic expressions.",
        InstallRecipe(pip=("mcp-server-calculator==0.2.1", *QUICK_SDK)), "mcp-server-calculator",
    ),
    CatalogueEntry(
        "sqlite", "utility", "Query and change the SQLite database data.db.",
        InstallRecipe(pip=("mcp-server-sqlite==2025.4.25", *QUICK_SDK)),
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
        "postgres", "finance and market data", "Run and explain SQL on a scratch PostgreSQL database.",
        InstallRecipe(
            pip=("toolbox-server==1.15.0",), conda=("postgresql=18.6",), initialise=_EMPTY_POSTGRESQL
        ),
        "toolbox-server", ("--prebuilt", "postgres", "--stdio"),
        env={"POSTGRES_HOST": "127.0.0.1", "POSTGRES_PORT": "${port}", "POSTGRES_DATABASE": "postgres",
             "POSTGRES_USER": "postgres", "POSTGRES_PASSWORD": "unused"},
        licence="Apache-2.0", stateful=True, backend=_POSTGRESQL,
    ),
    CatalogueEntry(
        "redis", "utility", "Keep strings, hashes, lists, sets and streams in a scratch Valkey cache.",
        InstallRecipe(pip=("redis-mcp-server==0.5.1",), conda=("valkey-server=9.1.0",)),
        "redis-mcp-server", ("--url", "redis://127.0.0.1:${port}/0"), stateful=True,
        backend=Backend(
            "Valkey",
            ("valkey-server", "--bind", "127.0.0.1", "--port", "${port}", "--dir", "${data}", "--save", ""),
            "Ready to accept connections", "BSD-3-Clause",
        ),
    ),
)
# fmt: on
