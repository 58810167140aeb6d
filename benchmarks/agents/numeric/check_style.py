"""Counts the over-long lines in a part of the standard library, as a linter would read a large project."""

import ast
from pathlib import Path

files = sorted(Path(ast.__file__).parent.glob("[a-m]*.py"))
nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
print(sum(getattr(node, "end_col_offset", 0) > 79 for node in nodes))
