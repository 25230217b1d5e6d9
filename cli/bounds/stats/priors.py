"""Priors over the descriptions of classifiers, as logarithms. Each sums to at most 1."""

import math
from collections.abc import Iterable

LN2 = math.log(2)


def log_choose(n: int, k: int) -> float:
    """ln C(n, k)."""
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def log_zeta(j: int) -> float:
    """The prior 6 / (pi (j + 1))^2 over the counts j = 0, 1, 2, ..."""
    return math.log(6) - 2 * math.log(math.pi * (j + 1))


def log_subset(size: int, among: int) -> float:
    """A subset: first its size, then which of the subsets of that size."""
    return log_zeta(size) - log_choose(among, size)


def log_borders(borders: int, default_rows: int) -> float:
    """An SCM's default class, and the rows of that class that are borders only.

    Marchand and Sokolova (2005).
    """
    return -LN2 + log_subset(borders, default_rows)


def log_radii(bits: Iterable[int]) -> float:
    """An SCM's default class, and per ball the length and the bits of its radius.

    Laviolette, Marchand and Shah (2005).
    """
    return -LN2 + sum(log_zeta(length) - length * LN2 for length in bits)


def log_tree(splits: int, features: int, thresholds: int, classes: int) -> float:
    """A binary tree: its size, its shape, a question for each split and a class for each leaf."""
    shapes = log_choose(2 * splits, splits) - math.log(splits + 1)
    questions = splits * math.log(features * thresholds) if splits else 0.0
    return log_zeta(splits) - shapes - questions - (splits + 1) * math.log(classes)
