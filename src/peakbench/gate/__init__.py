"""`peakbench gate` and `peakbench.Gate`: holding tool calls back until they fit a budget."""
