"""From a config to a grid of runs, and from runs to stored results."""
