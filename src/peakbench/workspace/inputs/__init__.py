"""Making a workflow's starting files, the same bytes each time."""

from peakbench.workspace.inputs.making import VERSION, make_inputs

__all__ = ["VERSION", "make_inputs"]
