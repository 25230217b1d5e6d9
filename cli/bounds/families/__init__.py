"""Classifier families, and how a classifier is fitted."""
