"""Figures, one file each. Importing any of them imports matplotlib."""
