"""Servers for software development."""

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe

# fmt: off
ENTRIES = (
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
)
# fmt: on
