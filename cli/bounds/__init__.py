"""Pick a classifier from little data, with a 95% that is really 95%."""
