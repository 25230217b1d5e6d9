"""The limits of AUC, F1 and the like: against exact ones, and against a known truth.

They are limits of a loss, which for these is 1 less the value.
"""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

from benchmarks.calibration.cells import CELLS
from benchmarks.calibration.other_metrics import results
from bounds.estimators.cv import CrossValidation
from bounds.estimators.split import Sample, Split
from bounds.inference import study, wobble
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.reasons import Unmeasured, Why
from bounds.inference.refits import FIXED, Probed
from bounds.inference.statements import differences, intervals
from bounds.inference.statements import tests as compared
from bounds.inference.trials import Outline, Trials
from bounds.metrics.metric import Stakes
from bounds.metrics.prediction import Prediction
from bounds.metrics.statistic import Truth
from bounds.metrics.table import metric_for
from bounds.stats import moments

FIRST_TWO = np.array([0]), np.array([1])


def on_test_set(metric, y, *said, by_class=False, **stakes):
    outline = Outline(y, tuple("abc"[: y.max() + 1]), by_class=by_class)
    trials = Trials.from_splits("test", {}, [Split(np.arange(len(y)), np.arange(1))], outline)
    labels, reads = np.array([e.labels for e in said]), [lambda e=e: e for e in said]
    losses = Losses.from_predictions(trials, [""] * len(said), labels, reads)
    return losses.by(metric_for(Stakes(metric, positive=1 if y.max() == 1 else None, **stakes)))


def under_cv(metric, chance_of, shipped=None, one_in=2):
    """The interval where each split's fit gives `chance_of(true class, split)`."""
    y, estimator = np.arange(400) % one_in // (one_in - 1), CrossValidation(repeats=5)
    splits = estimator.splits(Sample(y, ("a", "b")), 0)
    trials = Trials.from_splits(
        "cv", estimator.model_dump(), splits, Outline(y, ("a", "b"), columns=2)
    )
    said = chances(chance_of(trials.truth, trials.split))
    losses = Losses.from_predictions(trials, [""], said.labels[None], [lambda: said])
    read = shipped and (
        lambda: chances(np.concatenate([shipped(y), *(chance_of(y, at) for at in range(10))]))
    )
    given = said.labels[trials.row.argsort(kind="stable")[::5]]  # as in the first shuffle
    alike = Probed(truth=y, by_fits=np.tile(given, (10, 1)), by_shipped=given, read=read)
    return intervals(
        losses.with_probes([alike]).by(metric_for(Stakes(metric, positive=1))), Level()
    )


def chances(p):
    return Prediction((p > 0.5).astype(int), np.column_stack([1 - p, p]), True)


@pytest.mark.parametrize("wrong", [0, 3, 20])
def test_of_a_share_of_rows_the_limits_are_clopper_and_pearsons(wrong):
    rate, rows = np.array([wrong / 40]), np.array([40.0])
    high, of_rest = (moments.upper(p, p * (1 - p) / 40, rows, 0.025)[0] for p in (rate, 1 - rate))
    assert (1 - of_rest, high) == pytest.approx(stats.binomtest(wrong, 40).proportion_ci())


def test_a_precision_that_rests_on_one_false_alarm_may_be_perfect():
    def one_false_alarm(y, split):
        alarms = np.flatnonzero((y == 0) & (split % 10 == 0))  # one in each shuffle
        return np.isin(np.arange(len(y)), alarms[np.diff(split[alarms], prepend=-1) > 0]) * 0.9

    found = under_cv("ppv", one_false_alarm, one_in=50)
    assert (found.estimate[0], found.low[0]) == (1, 0)


def test_the_auc_of_skewed_scores_is_covered_where_delongs_interval_fails():
    rng, y = np.random.default_rng(0), np.arange(60) % 4 == 0
    said = [
        chances(stats.norm.cdf(rng.normal(size=60) * (1 + y) + 3.5 * y - 2)) for _ in range(400)
    ]
    losses, true = on_test_set("auc", y * 1, *said), stats.norm.sf(3.5 / np.sqrt(5))
    own, delong = (intervals(losses, Level(), name) for name in (None, "delong"))
    assert np.mean((own.low <= true) & (true <= own.high)) >= 0.95
    assert np.mean((delong.low <= true) & (true <= delong.high)) < 0.9
    assert (own.basis, delong.basis) == ("calibrated", "textbook")


def test_an_auc_of_one_leaves_room_for_a_kind_of_row_that_was_not_drawn():
    """If 13% of the positive rows score lowest of all, 20 draws miss them 6% of the time."""
    y = (np.arange(400) < 20).astype(int)
    found = intervals(on_test_set("auc", y, chances(0.1 + 0.8 * y)), Level())
    assert found.estimate[0] == 0
    assert 0.13 < found.high[0] < 0.2


def test_fits_that_rank_in_reverse_leave_the_auc_open_where_probes_show_no_change():
    noise = np.random.default_rng(0).normal(size=2000)
    steady = under_cv("auc", lambda y, split: stats.norm.cdf(noise / 10))
    reverse = under_cv(
        "auc", lambda y, split: stats.norm.cdf((noise + 2 * (y - 0.5) * (-1) ** split) / 10)
    )
    either = stats.norm.cdf(np.array([-2, 2]) / np.sqrt(2))
    assert reverse.low[0] < either[0] < steady.low[0] < steady.high[0] < either[1] < reverse.high[0]


@pytest.mark.parametrize("folds", [10, 24])
def test_pairs_within_a_group_do_not_lift_the_auc_of_folds(folds):
    """Each subject's cases score just above its controls, on a baseline that dwarfs that."""
    y, groups = np.arange(96) % 2, np.arange(96) // 4
    score = (np.random.default_rng(0).permutation(24)[groups] + y / 10 + 1) / 26
    estimator = CrossValidation(folds=folds, repeats=2)
    splits = estimator.splits(Sample(y, ("a", "b"), groups), 0)
    trials = Trials.from_splits(
        "cv", estimator.model_dump(), splits, Outline(y, ("a", "b"), groups)
    )
    said = chances(score[trials.row])
    losses = Losses.from_predictions(trials, [""], said.labels[None], [lambda: said])
    found = intervals(losses.by(metric_for(Stakes("auc", positive=1))), Level())
    # Of any two subjects, either has the higher baseline. Single groups can only be pooled.
    assert 1 - found.estimate[0] == pytest.approx(0.5 if folds == 10 else roc_auc_score(y, score))


@pytest.mark.parametrize(("lost", "is_open"), [(1, True), (8, False)])
def test_a_group_that_is_lost_when_held_out_may_be_no_loss_to_the_shipped_fit(lost, is_open):
    y, groups, estimator = np.arange(120) % 2, np.arange(120) // 6, CrossValidation(repeats=5)
    splits = estimator.splits(Sample(y, ("a", "b"), groups), 0)
    outline = Outline(y, ("a", "b"), groups)
    trials = Trials.from_splits("cv", estimator.model_dump(), splits, outline)
    said = chances(np.where(y & (groups >= lost), 0.9, 0.1)[trials.row])
    losses = Losses.from_predictions(trials, [""], said.labels[None], [lambda: said])
    found = intervals(losses.by(metric_for(Stakes("auc", positive=1))), Level(0.5))
    assert found.estimate[0] > 0 and (found.low[0] == 0) == is_open


def test_folds_that_give_all_rows_one_score_say_nothing_of_how_good_a_fit_may_be():
    found = under_cv("auc", lambda y, split: np.full(len(y), 0.4))
    assert (found.estimate[0], found.low[0]) == (0.5, 0)


def test_scores_on_unlike_scales_do_not_hide_the_precision_of_each_fit():
    rng = np.random.default_rng(0)
    scale = rng.normal(0, 5, 50)
    found = under_cv(
        "average_precision",
        lambda y, split: stats.norm.cdf((rng.normal(size=len(y)) + 2 * y + scale[split]) / 10),
    )
    y = np.arange(20_000) % 2
    true = 1 - average_precision_score(y, rng.normal(size=len(y)) + 2 * y)
    assert found.estimate[0] > true + 0.2
    assert found.low[0] < true


@pytest.mark.parametrize(
    ("metric", "shipped", "true"), [("brier", (0.1, 0.9), 0.01), ("auc", (0.6, 0.4), 1.0)]
)
def test_a_shipped_fit_whose_scores_alone_stand_apart_is_covered(metric, shipped, true):
    def of_folds(y, split=None):
        return np.where(y, 0.8, 0.2)

    alike = under_cv(metric, of_folds, of_folds)
    apart = under_cv(metric, of_folds, lambda y: np.take(shipped, y))
    assert apart.low[0] <= true <= apart.high[0]
    assert not alike.low[0] <= true <= alike.high[0]


def test_folds_that_break_one_fits_ties_do_not_flatter_its_average_precision():
    def sure_of_half(y, split=0):
        return np.where(y * (np.arange(len(y)) % 4 < 2), 1.0, 0.4 + np.sin(split) / 1000)

    blind, found = (under_cv("average_precision", sure_of_half, e) for e in (None, sure_of_half))
    y = np.arange(400) % 2
    assert found.estimate[0] < 1 - average_precision_score(y, sure_of_half(y)) - 0.03
    shared = under_cv("average_precision", lambda y, split: sure_of_half(y))
    reach = [each.high[0] - each.estimate[0] for each in (blind, found, shared)]
    assert reach[1] > reach[2] + 0.03 and reach[0] > reach[2] + 0.02


def test_a_code_that_every_fold_flags_by_luck_is_not_shown_to_correlate():
    """The best of 15 idle codes often stands nearly three standard errors out."""
    y, flagged = np.arange(400) % 2, np.arange(400) < 30
    flagged[0:16:2], flagged[31:45:2] = False, True  # 7 of one class, and 22 of the other
    splits = CrossValidation(repeats=5).splits(Sample(y, ("a", "b")), 0)
    trials = Trials.from_splits("cv", {}, splits, Outline(y, ("a", "b"), columns=1))
    losses = Losses.from_predictions(trials, [""], flagged[trials.row][None].astype(int))
    mcc = metric_for(Stakes("mcc", positive=1))
    found = intervals(losses.with_probes([FIXED]).by(mcc), Level(0.99)).values(mcc)
    ((value, low, _),) = found.numbers()
    assert value * 20 > 2.85 and low < 0


def test_fits_that_each_give_half_of_the_classes_do_not_lend_the_shipped_one_their_f1():
    y, fits = np.arange(600) % 10, np.arange(10)[:, None]
    splits = CrossValidation(repeats=5).splits(Sample(y, tuple("abcdefghij")), 0)
    trials = Trials.from_splits("cv", {}, splits, Outline(y, tuple("abcdefghij"), columns=1))
    given = y // 2 * 2  # a fit cannot tell two classes apart, and gives either to both
    said = given[trials.row] + trials.split % 2
    probed = Probed(truth=y, by_fits=given + fits % 2, by_shipped=given)
    losses = Losses.from_predictions(trials, [""], said[None]).with_probes([probed])
    losses = losses.by(metric_for(Stakes("f1")))
    own = f1_score(y, given, average="macro")
    pooled = f1_score(np.tile(y, 10), probed.by_fits.ravel(), average="macro")
    assert losses.evidence.moments.shift == pytest.approx([pooled - own]) and pooled > own + 0.1
    assert intervals(losses, Level()).high[0] > 1 - own


def test_the_ties_that_pooling_breaks_are_counted_pair_by_pair():
    rng = np.random.default_rng(0)
    split, y = np.arange(60) // 20, np.arange(60) % 2
    score = np.where(rng.random(60) < 0.5, 0.3 + split / 100, rng.integers(2, size=60))
    other = ~np.eye(60, dtype=bool)
    tied, near = score[:, None] == score, other & (split[:, None] == split)
    metric, truth = (
        metric_for(Stakes("average_precision", positive=1)),
        Truth(y, y * 0 + 1 / 60, 2, split),
    )
    found = wobble.untied(metric, truth, [chances(score)])
    assert found == pytest.approx([tied[near].mean() - tied[other].mean()]) and found > 0.1


def test_a_perfect_ranking_is_not_shown_to_beat_one_that_unseen_rows_could_match():
    y = np.arange(200) % 2
    nearly = np.where(np.arange(200) < 40, 0.5, 0.1 + 0.8 * y)
    losses = on_test_set("auc", y, chances(0.1 + 0.8 * y), chances(nearly))
    pairs = losses.pairs(*FIRST_TWO)
    p = compared(losses, pairs, Level()).p[0]
    assert p > 0.98**100
    assert differences(losses, pairs, Level(1 - p)).high[0] == pytest.approx(0, abs=1e-9)


def test_two_like_rankings_may_differ_on_a_kind_of_row_that_was_not_drawn():
    """Were one meter to put 6% of the cases last, 8% of such samples would have none of them."""
    y, estimator = (np.arange(200) % 5 == 0).astype(int), CrossValidation(repeats=5)
    splits, outline = estimator.splits(Sample(y, ("a", "b")), 0), Outline(y, ("a", "b"), columns=2)
    trials = Trials.from_splits("cv", estimator.model_dump(), splits, outline)
    said = chances(stats.norm.cdf(np.random.default_rng(0).normal(1.5 * y - 1))[trials.row])
    losses = Losses.from_predictions(trials, "ab", np.array([said.labels] * 2), [lambda: said] * 2)
    losses = losses.with_probes([FIXED] * 2).by(metric_for(Stakes("auc", positive=1)))
    found = differences(losses, losses.pairs(*FIRST_TWO), Level())
    assert found.estimate[0] == 0
    assert 0.06 * stats.norm.cdf(1.5 / 2**0.5) < found.high[0] < 0.15


def test_a_small_steady_difference_proves_nothing_since_one_unseen_row_would_undo_it():
    y = np.arange(50) % 2
    losses = on_test_set("brier", y, chances(y * 1.0), chances(0.03 + 0.94 * y))
    pairs = losses.pairs(*FIRST_TWO)
    found = differences(losses, pairs, Level())
    assert found.estimate[0] == pytest.approx(-(0.03**2))
    assert found.high[0] > 1 / 50
    assert compared(losses, pairs, Level()).p[0] > 0.5


def test_the_test_rejects_just_where_the_interval_leaves_out_zero():
    rng = np.random.default_rng(1)
    gap, variance, units = (
        rng.normal(0, 0.1, 500),
        rng.random(500) ** 4 / 100,
        rng.uniform(5, 200, 500),
    )
    low, high = moments.difference(gap, variance, units, 0.025)
    rejected = moments.difference_p(gap, variance, units) < 0.05
    assert 50 < rejected.sum() < 450
    assert (rejected == ((low > 0) | (high < 0))).all()


def test_what_the_study_did_not_measure_is_not_called_calibrated():
    y = np.arange(90) % 2
    said = chances(0.3 + 0.4 * y)
    assert intervals(on_test_set("average_precision", y, said), Level()).basis == "calibrated"
    elsewhere = intervals(on_test_set("average_precision", y, said, prevalence=0.1), Level())
    assert (elsewhere.basis, elsewhere.notes) == ("textbook", (Unmeasured("influence"),))
    y[:4] = 2
    rare = intervals(on_test_set("f1", y, Prediction(y)), Level())
    assert (rare.basis, rare.notes) == ("textbook", (Why.FEW_OF_A_CLASS,))


def test_a_mean_auc_over_classes_whose_shares_were_chosen_has_no_value():
    y = np.arange(90) % 3
    losses = on_test_set("auc", y, Prediction(y, np.eye(3)[y], True), by_class=True)
    assert intervals(losses, Level()).numbers() == [(None, None, None)]


def test_the_results_that_ship_are_those_of_the_committed_summaries():
    sheets = {cell: own for cell in CELLS if (own := results.read(cell))}
    assert results.shipped(sheets) == study.OTHER_METRICS_PATH.read_bytes()
