"""One budget for a machine: the daemon that keeps it, and `wrap` and `admit`, which draw on it.

The modules that `wrap` and `admit` load import little of the standard library, to stay small and quick.
"""
