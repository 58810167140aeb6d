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
# Small logs keep the data folder, which is copied at each start, under 100 MB.
_MYSQLD = ("mysqld", "--no-defaults", "--user=root", "--datadir=${data}", "--innodb-redo-log-capacity=32M",
           "--skip-log-bin", "--innodb-doublewrite=OFF", "--performance-schema=OFF")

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
    CatalogueEntry(
        "mysql", "utility", "Run SQL on a scratch MySQL database.",
        InstallRecipe(
            pip=("mysql-mcp-server==0.4.4",), conda=("mysql-server=9.6.0",),
            prepare="open('init.sql', 'w').write('CREATE DATABASE scratch;')",
            initialise=(*_MYSQLD, "--initialize-insecure", "--init-file=${data}/../init.sql"),
        ),
        "mysql_mcp_server",
        env={"MYSQL_HOST": "127.0.0.1", "MYSQL_PORT": "${port}", "MYSQL_USER": "root", "MYSQL_PASSWORD": "",
             "MYSQL_DATABASE": "scratch"},
        stateful=True,
        backend=Backend(
            "MySQL",
            (*_MYSQLD, "--bind-address=127.0.0.1", "--port=${port}", "--socket=${data}/socket",
             "--mysqlx=OFF", "--secure-file-priv="),
            "ready for connections", "GPL-2.0-or-later",
        ),
    ),
    CatalogueEntry(
        "mongodb", "utility", "Insert, aggregate and export documents in a scratch MongoDB database.",
        InstallRecipe(npm=("mongodb-mcp-server@3.0.4",), conda=("mongodb=8.0.23",)), "mongodb-mcp-server",
        env={"MDB_MCP_CONNECTION_STRING": "mongodb://127.0.0.1:${port}", "MDB_MCP_TELEMETRY": "disabled",
             "MDB_MCP_MAX_DOCUMENTS_PER_QUERY": "100000", "MDB_MCP_DISABLED_TOOLS": "atlas,assistant"},
        licence="Apache-2.0", stateful=True,
        backend=Backend(
            "MongoDB",
            ("mongod", "--dbpath", "${data}", "--bind_ip", "127.0.0.1", "--port", "${port}", "--nounixsocket",
             "--setParameter", "diagnosticDataCollectionEnabled=false"),
            "Waiting for connections", "SSPL-1.0",
        ),
    ),
    CatalogueEntry(
        "memcached", "utility", "Store and fetch values in a scratch Memcached cache.",
        InstallRecipe(pip=("awslabs.memcached-mcp-server==1.1.1",)), "awslabs.memcached-mcp-server",
        env={"MEMCACHED_HOST": "127.0.0.1", "MEMCACHED_PORT": "${port}"},
        licence="Apache-2.0", programs=("memcached",), stateful=True,
        backend=Backend(
            "Memcached",
            ("memcached", "-vv", "-l", "127.0.0.1", "-p", "${port}", "-m", "512", "-I", "64m"),
            "server listening", "BSD-3-Clause", refuses_root=True,
        ),
    ),
    CatalogueEntry(
        "clickhouse", "finance and market data", "Run ClickHouse SQL over files and URLs, with chDB.",
        InstallRecipe(pip=("mcp-clickhouse[chdb]==0.7.0",)), "mcp-clickhouse",
        env={"CHDB_ENABLED": "true", "CLICKHOUSE_ENABLED": "false", "CLICKHOUSE_MCP_QUERY_TIMEOUT": "300"},
        licence="Apache-2.0", stateful=True, uses_service=True,
    ),
    CatalogueEntry(
        "polars", "finance and market data", "Profile, query and transform tables in files, with Polars.",
        InstallRecipe(pip=("excel-mcp-polars==0.1.3", "mcp<2")), "excel-mcp-polars",
        env={"EXCEL_MCP_ALLOWED_DIRS": "${workspace}"}, stateful=True,
    ),
    CatalogueEntry(
        "csv", "utility", "Load a folder of CSV files into SQLite, to query and profile them.",
        InstallRecipe(pip=("mcp-csv-database==0.1.7", *QUICK_SDK)), "mcp-csv-database", stateful=True,
    ),
    CatalogueEntry(
        "optimizer", "finance and market data", "Solve linear and integer programs, with OR-Tools.",
        InstallRecipe(pip=("mcp-optimizer[stable]==0.4.1", *QUICK_SDK)), "mcp-optimizer",
    ),
    CatalogueEntry(
        "warehouse", "finance and market data", "Keep and query tables in the DuckDB file warehouse.duckdb.",
        InstallRecipe(pip=("mcp-server-duckdb==1.1.0", *QUICK_SDK)),
        "mcp-server-duckdb", ("--db-path", "${workspace}/warehouse.duckdb"),
    ),
)
# fmt: on
