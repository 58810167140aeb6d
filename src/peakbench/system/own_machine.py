"""A former module, until its callers have moved to `machine`."""

from peakbench.system.machine import own_machine as own_machine
