"""Servers for maps, calendars and rotas."""

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe

# fmt: off
ENTRIES = (
    CatalogueEntry(
        "gdal", "life services", "Inspect, convert and summarise rasters and map layers, with GDAL.",
        InstallRecipe(pip=("gdal-mcp==1.1.3",)), "gdal", env={"GDAL_MCP_WORKSPACES": "${workspace}"},
    ),
    CatalogueEntry(
        "calendar", "life services", "List and search the events of the calendar feed calendar.ics.",
        InstallRecipe(pip=("ics-calendar-mcp==0.1.0", "mcp<2")), "ics-calendar-mcp",
        env={"ICS_CALENDAR_URL": "http://127.0.0.1:8750/files/calendar.ics", "ICS_CACHE_TTL": "0",
             "ICS_TIMEZONE": "UTC"},
        uses_service=True,
    ),
    CatalogueEntry(
        "solver", "life services", "Solve scheduling, assignment and budget problems, with OR-Tools.",
        InstallRecipe(pip=("chuk-mcp-solver==0.5.2",)), "chuk-mcp-solver", stateful=True,
    ),
)
# fmt: on
