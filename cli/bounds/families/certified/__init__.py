"""The scikit-learn classifiers behind the families that have risk bounds."""
