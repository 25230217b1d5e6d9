"""A small seeded slice of the calibration study, and checks of the study's own parts."""

import numpy as np
import pytest

from benchmarks.calibration import cache, learners, summary
from benchmarks.calibration.cell import Cell
from benchmarks.calibration.cells import CELLS
from benchmarks.calibration.fits import Simulation, path_of
from benchmarks.calibration.observing import observe
from benchmarks.calibration.populations import Gaussian
from benchmarks.calibration.scoring import score
from benchmarks.calibration.summary import DEFAULT, short
from bounds.estimators.cv import CrossValidation
from bounds.estimators.holdout import Holdout
from bounds.fitting.tuning import fit
from bounds.inference.study import key

REPEATED = CrossValidation(repeats=5)
NEAR_CHANCE = Cell(learners.NN1, Gaussian(0.5), 40, (REPEATED,))


@pytest.fixture(scope="module")
def filed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    simulation = Simulation(NEAR_CHANCE, None, folder)
    simulation.fill(REPEATED, 0)
    return summary.filed({NEAR_CHANCE: score(observe(simulation, REPEATED, 1))})


@pytest.mark.parametrize("use", ["interval", "limit", "winner", "difference", "test"])
def test_the_default_holds_its_level(filed, use):
    assert not short(filed[key("repeated_cv", "error", use, DEFAULT)])


@pytest.mark.parametrize(("method", "use"), [("wald", "interval"), ("kfold_t", "test")])
def test_the_slice_is_large_enough_to_catch_a_textbook_method(filed, method, use):
    assert short(filed[key("repeated_cv", "error", use, method)])


def test_the_default_is_not_merely_wide(filed):
    (found,) = filed[key("repeated_cv", "error", "interval", DEFAULT)]
    assert found.tally.merit < 1.45  # near chance, where it is at its widest


def test_the_twins_are_equally_good_on_the_whole_population():
    table = Gaussian(2).table(40, np.random.default_rng(0), None)
    subject, twin, weak = (
        np.mean(fit(each, table, 0).predict(table.x) != table.y)
        for each in learners.classifiers(learners.LDA, 12, 40)[:3]
    )
    assert subject == twin == pytest.approx(0.1587, abs=0.02)  # the Bayes error at distance 2
    assert weak == pytest.approx(0.3085, abs=0.045)


def test_a_resumed_batch_refits_nothing_and_the_seeds_rebuild_it(tmp_path, monkeypatch):
    simulation, path = (
        Simulation(NEAR_CHANCE, None, tmp_path),
        path_of(tmp_path, NEAR_CHANCE, Holdout(), 0),
    )
    simulation.fill(Holdout(), 0, size=3)
    first = cache.load(path, "predicted", "scores", "right")
    path.unlink()
    simulation.fill(Holdout(), 0, size=3)
    monkeypatch.delattr("benchmarks.calibration.quick.answers")
    simulation.fill(Holdout(), 0, size=3)
    assert len(first) == 3
    np.testing.assert_equal(cache.load(path, "predicted", "scores", "right"), first)


def test_every_cell_has_its_own_seed_and_files():
    assert len({cache.slug(cell.name) for cell in CELLS}) == len(CELLS)
