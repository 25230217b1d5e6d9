"""Measurements that run outside the tests, each as `python -m benchmarks.NAME`."""
