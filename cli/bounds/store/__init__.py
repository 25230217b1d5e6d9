"""The result format: its records, and how they are written and read."""
