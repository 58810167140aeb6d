"""The servers of the catalogue, by subject, and the versions that the shipped suites were measured on."""

from peakbench.catalogue.pins import code, documents, general, places, stores, toolbox

CUT_OFF = "2026-12-24T00:00:00Z"
"""No package published later is installed, which fixes the versions of indirect dependencies too."""

ENTRIES = tuple(
    entry for subject in (general, stores, documents, code, places, toolbox) for entry in subject.ENTRIES
)
