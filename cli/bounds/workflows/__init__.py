"""Jobs that both fit and judge, one for each command that needs it."""
