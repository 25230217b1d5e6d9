"""How often `bounds check` and the recommendation err, where the truth is known.

Runs on test sets are made in memory, and judged by the code that judges a results folder. Those
under `cv` are real ones, since no check passes there without the answers on probe rows.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy import special
from sklearn.neighbors import NearestCentroid

import bounds
from bounds.inference.findings.checks.claims import claims
from bounds.inference.findings.checks.verdicts import judge
from bounds.inference.findings.gathered import findings, recommendation_for
from bounds.inference.level import Level
from bounds.inference.options import Options
from bounds.inference.selection import Selection
from bounds.metrics.cost import CostPerRow
from bounds.metrics.error import Error
from bounds.metrics.metric import Costs
from bounds.stats import binomial
from bounds.stats.seeds import generator
from bounds.store import records
from bounds.store.checks import Check
from bounds.store.experiment import Evaluation, Results, StoredExperiment
from bounds.store.reading import read_results

HAIR = 1e-6  # by which the truth is on the wrong side of the limit
_ID = "0" * 20
_PLAIN = Error(positive=1)


def stored(y, predicted, metric=_PLAIN) -> Results:
    """Classifiers c0, c1, ... on a test set."""
    names = [f"c{place}" for place in range(len(predicted))]
    splits = [records.StoredSplit(test=[*range(len(y))], train=[0])]  # a fit on rows of its own
    runs = [records.Run(id=_ID, predictions=[own]) for own in np.asarray(predicted, int).tolist()]
    labels = records.Labels(classes=["good", "bad"], y=y.tolist(), row_numbers=[*range(len(y))])
    estimator = records.EstimatorEntry(name="test", kind="test", splits=_ID, runs={})
    dataset = records.DatasetEntry(
        name="d", source="", fingerprint="", labels=_ID, stakes=metric.stakes, estimators=[]
    )
    classifiers = [records.ClassifierEntry(name=name, family="") for name in names]
    manifest = records.Manifest(
        name="e", rule=records.RULE, classifiers=classifiers, datasets=[dataset]
    )
    evaluation = Evaluation(
        "e", dataset, estimator, labels, labels, splits, tuple(classifiers), tuple(runs)
    )
    return Results((StoredExperiment("e", Path(), manifest, (evaluation,), (), ()),), (), ())


def verdict(results, earlier=None, **options):
    """Textbook bounds may decide, which can only add wrong verdicts."""
    check = Check(allow_textbook=True, **options)
    return judge(claims(results, check, earlier), Level(), plan=False).verdict


def draw(rng, rows, errors):
    """Labels, and the predictions of classifiers with these true errors."""
    y = rng.integers(2, size=rows)
    return y, y ^ (rng.random((len(errors), rows)) < np.array(errors)[:, None])


def passes(rng, rows, errors, **options):
    return verdict(stored(*draw(rng, rows, errors)), **options) == "proven"


def fails(rng, rows, errors, **options):
    return verdict(stored(*draw(rng, rows, errors)), **options) == "disproven"


def passes_three_checks(rng):
    """Only the miss rate is over its limit."""
    y = rng.integers(2, size=600)
    predicted = y ^ (rng.random(600) < np.where(y, 0.1 + HAIR, 0.01))
    limits = {"max_miss_rate": 0.1, "max_false_alarm_rate": 0.1, "max_error": 0.2}
    return verdict(stored(y, [predicted]), **limits) == "proven"


def passes_at_some_look(rng, looks):
    y, predicted = draw(rng, 1000, [0.05 + HAIR])
    return any(
        verdict(stored(y[:rows], predicted[:, :rows]), max_error=0.05, looks=looks) == "proven"
        for rows in range(100, 1001, 100)
    )


def winner_passes(rng, looks):
    y, predicted = draw(rng, 300, [0.05 + HAIR] * 10)
    best = f"c{(predicted != y).sum(axis=1).argmin()}"
    return verdict(stored(y, predicted), max_error=0.05, classifier=best, looks=looks) == "proven"


def passes_unpaired(rng):
    new, old = stored(*draw(rng, 500, [0.15 + HAIR])), stored(*draw(rng, 400, [0.1]))
    return verdict(new, old, baseline="old", margin=0.05) == "proven"


def passes_under_cv(rng, rows, gap, room=-HAIR):
    """The nearest class mean, by 5 x 10 folds, against its own true error plus `room`."""
    y = rng.integers(2, size=rows)
    x = rng.normal(size=(rows, 5))
    x[:, 0] += gap * (y - 0.5)
    good, bad = NearestCentroid().fit(x, y).centroids_
    w, b = bad - good, (bad - good) @ (bad + good) / 2
    truth = special.ndtr(np.array([b - w[0] * gap / 2, -b - w[0] * gap / 2]) / np.linalg.norm(w))
    config = {
        "datasets": {"d": {"data": x, "target": y}},
        "classifiers": {"c": {"family": "sklearn.neighbors.NearestCentroid", "scale": "none"}},
        "estimators": [{"cv": {"repeats": 5}}],
    }
    with tempfile.TemporaryDirectory() as folder:
        bounds.run(config, output=folder, jobs=1, quiet=True)
        return verdict(read_results(Path(folder)), max_error=truth.mean() + room) == "proven"


def recommended(y, predicted):
    experiment = stored(y, predicted).experiments[0]
    return recommendation_for(experiment, experiment.manifest.datasets[0])


def recommends_noise(rng):
    return recommended(*draw(rng, 100, [0.5] * 50)).classifier is not None


def understates_shortfall(rng):
    errors = [0.1] + [0.15] * 9
    found = recommended(*draw(rng, 100, errors))
    return errors[int(found.classifier[1:])] - 0.1 > found.worse_by_at_most


def misses_measure(rng, name, prevalence):
    """200 test rows, a tenth of them positive; a miss costs 20 false alarms."""
    y = (rng.random(200) < 0.1).astype(int)
    predicted = y ^ (rng.random(200) < np.where(y, 0.2, 0.05))
    share = prevalence or 0.1
    truth = {
        "cost": share * 0.2 * 20 + (1 - share) * 0.05,
        "ppv": share * 0.8 / (share * 0.8 + (1 - share) * 0.05),
    }[name]
    results = stored(y, [predicted], metric=CostPerRow(1, Costs(20, 1), prevalence))
    [found] = findings(results, Options(), Selection()).datasets
    return not any(each.low <= truth <= each.high for each in found.metrics if each.metric == name)


@dataclass(frozen=True)
class Case:
    name: str
    errs: Callable[[np.random.Generator], bool]
    promised: bool = True  # else it shows what an option is for


def cases() -> Iterator[Case]:
    over = 0.05 + HAIR
    for rows, limit in ((299, 0.01), (100, 0.1), (1000, 0.05)):
        errs = partial(passes, rows=rows, errors=[limit + HAIR], max_error=limit)
        yield Case(f"pass: {rows} test rows, limit {limit:.0%}", errs)
    gate = partial(passes, rows=300, max_error=0.05)
    yield Case("pass: 5 classifiers, all over", partial(gate, errors=[over] * 5))
    yield Case("pass: 5 classifiers, one over", partial(gate, errors=[over, 0, 0, 0, 0]))
    yield Case("pass: 3 checks, one over", passes_three_checks)
    yield Case("pass: 10 looks, --looks 10", partial(passes_at_some_look, looks=10))
    yield Case("pass: 10 looks, undeclared", partial(passes_at_some_look, looks=1), False)
    yield Case("pass: best of 10, --looks 10", partial(winner_passes, looks=10))
    yield Case("pass: best of 10, undeclared", partial(winner_passes, looks=1), False)
    pair = partial(passes, rows=500)
    yield Case("pass: --better-than an equal", partial(pair, errors=[0.1, 0.1], better_than="c1"))
    errs = partial(pair, errors=[0.02 + HAIR, 0], no_worse_than="c1", margin=0.02)
    yield Case("pass: --no-worse-than", errs)
    yield Case("pass: --baseline, unpaired", passes_unpaired)
    for rows, gap in ((60, 0.5), (60, 2), (300, 3)):
        yield Case(
            f"pass: cv, {rows} rows, gap {gap}", partial(passes_under_cv, rows=rows, gap=gap)
        )
    errs = partial(fails, rows=300, errors=[0.05 - HAIR] * 10, max_error=0.05)
    yield Case("fail: 10 classifiers, all under", errs)
    yield Case("recommend: one of 50 on noise", recommends_noise)
    yield Case("recommend: shortfall understated", understates_shortfall)
    for name, prevalence in (("cost", None), ("cost", 0.02), ("ppv", 0.02)):
        errs = partial(misses_measure, name=name, prevalence=prevalence)
        yield Case(f"interval: {name}, prevalence {prevalence or 'drawn'}", errs)


def wrong(case: Case, repetitions: int) -> int:
    rng = generator(0, case.name)
    return sum(case.errs(rng) for _ in range(repetitions))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repetitions", type=int, default=2000)
    repetitions = parser.parse_args().repetitions
    print(f"{'wrong verdict':36} share  95% interval")
    broken = []
    for case in cases():
        count = wrong(case, repetitions)
        low, high = binomial.exact(count, repetitions, 0.025)
        print(f"{case.name:36} {count / repetitions:5.1%}  {low:.1%} to {high:.1%}", flush=True)
        if case.promised and low > 0.05:
            broken.append(case.name)
    if broken:
        raise SystemExit(f"Above 5%: {'; '.join(broken)}")


if __name__ == "__main__":
    main()
