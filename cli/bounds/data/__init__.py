"""Files, arrays and frames, read into data sets."""
