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
    CatalogueEntry(
        "devtools", "development", "Open, inspect, trace and audit web pages, with Chrome DevTools.",
        InstallRecipe(npm=("chrome-devtools-mcp@1.11.0",)),
        "chrome-devtools-mcp",
        ("--headless", "--isolated", "--executable-path=${chromium}", "--chrome-arg=--no-sandbox",
         "--no-usage-statistics", "--no-performance-crux"),
        env={"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"},
        licence="Apache-2.0", programs=("chromium",), stateful=True, uses_service=True,
    ),
    CatalogueEntry(
        "puppeteer", "development", "Open web pages in Chromium and run scripts in them, with Puppeteer.",
        InstallRecipe(npm=("@modelcontextprotocol/server-puppeteer@2025.5.12",)), "mcp-server-puppeteer",
        # Its setting for containers: no window, and none of Chromium's sandbox.
        env={"DOCKER_CONTAINER": "true", "PUPPETEER_EXECUTABLE_PATH": "${chromium}"},
        programs=("chromium",), stateful=True, uses_service=True,
    ),
    CatalogueEntry(
        "repomix", "development", "Pack a source tree for a language model, and count its tokens.",
        InstallRecipe(npm=("repomix@1.14.0",)), "repomix", ("--mcp",), stateful=True,
    ),
    CatalogueEntry(
        "ripgrep", "development", "Search files for a regular expression, with ripgrep.",
        InstallRecipe(npm=("mcp-ripgrep@0.4.0",)), "mcp-ripgrep", programs=("rg",),
    ),
    CatalogueEntry(
        "knip", "development", "Find the unused files, exports and dependencies of a JavaScript project.",
        InstallRecipe(npm=("@knip/mcp@0.0.36",)), "knip-mcp", licence="ISC", stateful=True,
    ),
    CatalogueEntry(
        "codeindex", "development", "Index the symbols of a source tree, then search and summarise it.",
        InstallRecipe(pip=("code-index-mcp==2.17.1",)), "code-index-mcp", stateful=True,
    ),
    CatalogueEntry(
        "pychecks", "development", "Test, type-check, lint and format Python code.",
        InstallRecipe(pip=("mcp-tools-py==0.1.10", "mcp<2")),
        "mcp-tools-py", ("--project-dir", "${workspace}", "--venv-path", "${server}/env", "--console-only"),
    ),
    CatalogueEntry(
        "runner", "development", "Run a snippet of code, such as JavaScript, and return its output.",
        InstallRecipe(npm=("mcp-server-code-runner@0.1.8",)), "mcp-server-code-runner",
    ),
    CatalogueEntry(
        "shell", "development", "Run make, gcc or tar in a folder.",
        InstallRecipe(pip=("mcp-shell-server==1.1.14",)), "mcp-shell-server",
        env={"ALLOW_COMMANDS": "make,gcc,tar"}, programs=("make", "gcc", "tar"),
    ),
)
# fmt: on
