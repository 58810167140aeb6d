"""The folder in which servers run: its input files, its servers' processes, and its checks."""
