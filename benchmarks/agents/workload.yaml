# Four agents, each in a checkout of its own. Each runs its commands one after another, in an order that differs
# from run to run. The limit holds one heavy command (make build, pytest) beside lighter ones, but not two.
limit_mb: 500
target: 1.15
agents: [native, native, numeric, numeric]
commands:
  native: [make build, make check, "grep -rn include . | wc -l"]
  numeric: [python -m pytest -q -p no:cacheprovider, python check_style.py, ls tests]
