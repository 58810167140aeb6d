"""Episodes: workflows arrive over time with hidden costs, and a scheduler decides as things happen."""
