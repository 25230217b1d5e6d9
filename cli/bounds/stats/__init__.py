"""Pure mathematics: counts and losses in; intervals, tests and bounds out."""
