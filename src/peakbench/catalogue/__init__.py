"""The pinned servers that `peakbench servers` lists and installs."""
