"""Two fits on the same independent rows, by the rows that just one of them gets wrong."""

from bounds.inference.evidence import Pairs
from bounds.inference.methods.method import (
    INDEPENDENT,
    DifferenceMethod,
    TestMethod,
)
from bounds.stats import paired
from bounds.stats.arrays import Floats


def _counts(pairs: Pairs) -> tuple[Floats, Floats]:
    return pairs.counts(pairs.difference)


METHODS = (
    DifferenceMethod(
        "paired_difference_guaranteed",
        "Exact limits for both kinds of disagreement.",
        INDEPENDENT,
        lambda pairs, tail: paired.guaranteed_difference(*_counts(pairs), pairs.units, tail),
        "guaranteed",
        default_for=lambda traits: traits.one_fit,
        in_a_paper="exact binomial limits (Clopper and Pearson, 1934) for both kinds of "
        "discordant pair, combined by Bonferroni's inequality",
    ),
    DifferenceMethod(
        "paired_difference_bonett_price",
        "Bonett and Price's adjusted Wald interval.",
        INDEPENDENT,
        lambda pairs, tail: paired.bonett_price(*_counts(pairs), pairs.units, tail),
        "textbook",
        in_a_paper="the adjusted Wald interval for paired proportions (Bonett and Price, 2012)",
    ),
    TestMethod(
        "mcnemar",
        "McNemar's exact test on the disagreements.",
        INDEPENDENT,
        lambda pairs: paired.mcnemar(*_counts(pairs)),
        "guaranteed",
        default_for=lambda traits: traits.one_fit,
        interval="paired_difference_guaranteed",
        in_a_paper="the exact test for paired proportions (McNemar, 1947)",
    ),
    TestMethod(
        "mcnemar_mid_p",
        "McNemar's test with the mid-p.",
        INDEPENDENT,
        lambda pairs: paired.mcnemar_mid_p(*_counts(pairs)),
        "textbook",
        interval="paired_difference_bonett_price",
        in_a_paper="the mid-p test for paired proportions (McNemar, 1947)",
    ),
)
