"""Servers for databases, caches, tables and calculation."""

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe
from peakbench.catalogue.pins.shared import QUICK_SDK

# fmt: off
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
)
# fmt: on
