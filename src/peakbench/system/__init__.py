"""Processes, cgroups, the sandbox, and measuring what a process tree uses."""
