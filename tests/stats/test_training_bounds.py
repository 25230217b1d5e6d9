import math
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from bounds.stats import priors
from bounds.stats import training_bounds as formulas

MARGINS = np.repeat([-0.05, 0.1, 0.4], [40, 160, 1800])
# The message that names 2 pairs of a centre and a border among 4 rows.
LOG_PAIRS = -priors.LN2 + priors.log_subset(2, 4**2)


def near(value):
    return pytest.approx(value, rel=1e-8, abs=1e-12)


@pytest.mark.parametrize(
    ("rows", "size", "errors", "log_message", "closed_form", "tail"),
    [
        (683, 4, 15, 0.0, 0.139014229179279, 0.0915788121238051),
        (683, 4, 679, 0.0, 1.0, 1.0),
        (100, 0, 0, 0.0, 0.034331166258395, 0.034331166258395),
        (5000, 400, 3, 0.0, 0.267174072259483, 0.266541742857608),
        (683, 4, 15, priors.log_borders(2, 3), 0.144812346008091, 0.0993165184766426),
        (683, 4, 15, LOG_PAIRS, 0.149550203511502, 0.105507675747414),
        (683, 2, 15, priors.log_radii([3, 0]), 0.132139638741508, 0.0823182868563876),
        (683, 3, 20, priors.log_tree(3, 9, 3, 2), 0.178054137464008, 0.124879578918731),
    ],
)
def test_compression_bounds_match_the_reference(rows, size, errors, log_message, closed_form, tail):
    terms = (rows, size, errors, log_message, 0.05)
    assert formulas.compression_closed_form(*terms) == near(closed_form)
    assert formulas.compression(*terms) == near(tail)


def test_priors_match_the_reference():
    assert priors.log_borders(2, 3) == near(-4.48668434903502)
    assert priors.log_radii([3, 0]) == near(-6.54057804942105)
    assert priors.log_tree(3, 9, 16, 2) == near(-22.5617555581124)
    assert priors.log_subset(400, 5000) + math.log(0.05) == near(-1405.45502448872)


def test_occam_and_vc_bounds_match_the_reference():
    assert formulas.occam(683, 15, -40 * priors.LN2, 0.05) == near(0.0929548950488171)
    assert formulas.occam(683, 20, priors.log_tree(3, 9, 16, 2), 0.05) == near(0.0960280086965449)
    assert formulas.occam(100, 5, -math.log(10), 0.05) == near(0.135144682535624)
    assert formulas.vc(683, 15, 10, 0.05) == near(0.459905352612284)


def test_margin_bounds_match_the_reference():
    losses = formulas.ramp_losses(MARGINS)
    assert formulas.rademacher_margin(2000, losses, 4000, 0.05) == near(0.440830282265264)
    loss = formulas.gibbs_loss(MARGINS, np.full(2000, 2.0), 10)
    assert loss == near(0.0340482495306318)
    assert formulas.gibbs_upper(2000, loss, 10, 0.05) == near(0.0981753260558099)


def test_the_grid_of_sharpness_loses_little_against_a_fine_search():
    def loss(mu):
        return formulas.gibbs_loss(MARGINS, np.full(2000, 2.0), mu)

    finest = min(2 * formulas.gibbs_upper(2000, loss(mu), mu, 0.05) for mu in np.arange(4, 14, 0.1))
    found = formulas.pac_bayes_margin(2000, [loss(mu) for mu in formulas.SHARPNESS], 0.05)
    assert found == pytest.approx(finest, rel=0.01)
    assert found < 0.19635065211162


@pytest.mark.parametrize(
    ("size", "rows", "expected"),
    [(0, 100, 0.043865), (10, 100, 0.205132), (58, 683, 0.120554), (20, 1372, 0.025946), (9, 9, 1)],
)
def test_the_preferent_bound_matches_the_reference(size, rows, expected):
    assert formulas.preferent(rows, size, 0.05) == pytest.approx(expected, abs=5e-7)


def test_the_preferent_bound_holds_where_the_error_is_known_exactly():
    # Keeping the k largest of n uniform numbers is preferent, and changes with a Beta chance.
    for rows, size in product([5, 30, 200], [1, 2, 4]):
        assert binom.cdf(size - 1, rows, formulas.preferent(rows, size, 0.05)) <= 0.05


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data(), st.integers(2, 3000), st.floats(1e-9, 0.5), st.floats(-500, 0))
def test_bounds_lie_within_0_and_1_and_rise_with_errors_bits_and_confidence(
    data, rows, delta, log_prior
):
    size = data.draw(st.integers(0, rows - 1))
    errors = data.draw(st.integers(0, rows - size - 1))

    def every_bound(errors, log_prior, delta):
        return np.array(
            [
                formulas.compression(rows, size, errors, log_prior, delta),
                formulas.compression_closed_form(rows, size, errors, log_prior, delta),
                formulas.occam(rows, errors, log_prior, delta),
                formulas.preferent(rows, size + errors, delta),
                formulas.vc(rows, errors, size + 1, delta),
                formulas.rademacher_margin(rows, [errors / rows] * 3, 2 * rows, delta),
                formulas.pac_bayes_margin(rows, [errors / rows] * 3, delta),
            ]
        )

    uppers = every_bound(errors, log_prior, delta)
    assert ((uppers >= errors / rows) & (uppers > 0) & (uppers <= 1)).all()
    assert uppers[0] <= uppers[1] + 1e-12
    assert (every_bound(errors + 1, log_prior, delta) >= uppers - 1e-12).all()
    assert (every_bound(errors, log_prior - 1, delta) >= uppers).all()
    assert (every_bound(errors, log_prior, delta / 2) >= uppers).all()


def test_the_prior_over_compression_sets_sums_to_just_under_1():
    subsets = [subset for size in range(13) for subset in combinations(range(12), size)]
    assert 0.95 < sum(math.exp(priors.log_subset(len(subset), 12)) for subset in subsets) <= 1
