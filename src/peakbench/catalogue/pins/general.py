"""Servers for files, notes, time and maps."""

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe

# fmt: off
ENTRIES = (
    CatalogueEntry(
        "files", "utility", "Read, write, edit, move and search files.",
        InstallRecipe(npm=("@modelcontextprotocol/server-filesystem@2026.8.31",)),
        "mcp-server-filesystem", ("${workspace}",),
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
        "time", "life services", "Tell the time, and convert it between time zones.",
        InstallRecipe(pip=("mcp-server-time==2026.10.19",)), "mcp-server-time", ("--local-timezone", "UTC"),
    ),
    CatalogueEntry(
        "gis", "life services", "Measure, join, clip and convert map layers and geometries.",
        InstallRecipe(pip=("gis-mcp==0.15.0",)), "gis-mcp", env={"GIS_MCP_STORAGE_PATH": "${workspace}"},
    ),
)
# fmt: on
