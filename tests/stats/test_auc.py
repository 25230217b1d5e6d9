import numpy as np
import pytest
from scipy.stats import binom

from bounds.stats import auc


@pytest.mark.parametrize("method", [auc.chernoff, auc.newcombe])
@pytest.mark.parametrize("area", [0.0, 0.5, 1.0])
def test_no_interval_has_zero_width(method, area):
    low, high = method(area, 10, 10, 0.025)
    assert low <= area <= high
    assert high - low > 0.1


def test_a_perfect_ranking_of_k_pairs_has_the_closed_form_limit():
    assert auc.chernoff(1.0, 30, 500, 0.025)[0] == pytest.approx(0.025 ** (1 / 30))


def test_the_guaranteed_interval_holds_in_the_worst_case_and_newcombes_does_not():
    # Each positive outscores all negatives or none, so the AUC is a binomial rate.
    def coverage(method, true):
        limits = [method(k / 20, 20, 20, 0.025) for k in range(21)]
        return binom.pmf(range(21), 20, true) @ [low <= true <= high for low, high in limits]

    truths = np.linspace(0.5, 0.99, 15)
    assert min(coverage(auc.chernoff, true) for true in truths) >= 0.95
    assert min(coverage(auc.newcombe, true) for true in truths) < 0.9
