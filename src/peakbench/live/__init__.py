"""Live trials: a model in a harness does a task on real servers, and is measured and audited."""

DEFAULT_TIMEOUT_S = 600
DEFAULT_MAX_STEPS = 100
