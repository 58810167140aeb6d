"""The servers of the catalogue, by subject, and the versions that the shipped suites were measured on."""

from peakbench.catalogue.pins import code, documents, general, stores, toolbox

CUT_OFF = "2026-12-24T00:00:00Z"
"""No package published later is installed, which fixes the versions of indirect dependencies too."""

ENTRIES = (*general.ENTRIES, *stores.ENTRIES, *documents.ENTRIES, *code.ENTRIES, *toolbox.ENTRIES)
