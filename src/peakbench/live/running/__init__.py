"""Running live trials: `runner` goes through a matrix of them, and `attempt` runs each."""
