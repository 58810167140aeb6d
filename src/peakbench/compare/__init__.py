"""`peakbench compare`: comparing pairs of a model and a harness, from our trials or other tools' files."""
