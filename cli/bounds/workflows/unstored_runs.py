"""Runs that a command fits for its own use, and does not store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from bounds.config.datasets import NamedDataset
from bounds.config.file import ConfigFile
from bounds.data.quality.warnings import data_warnings
from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Split
from bounds.estimators.traits import FoldFits
from bounds.fitting.classifier import Classifier
from bounds.inference.losses import Losses
from bounds.inference.messages import Message
from bounds.inference.refits import Probed, probed_in
from bounds.inference.trials import Outline, Trials
from bounds.metrics.prediction import Prediction
from bounds.render.console import progress_bar
from bounds.runner.batch import FitOptions
from bounds.runner.plan import Plan, PlannedRun, Resampling
from bounds.runner.schedule import fit_runs, open_pool
from bounds.store.files import identify
from bounds.store.probes import probe_predictions
from bounds.store.records import Run

Fit = Callable[[Sequence[PlannedRun]], dict[PlannedRun, Run]]


def classifiers_of(plan: Plan, named: NamedDataset) -> list[Classifier]:
    """The config's classifiers, as resolved against one of its data sets."""
    first = next(each for each in plan.resamplings if each.named is named)
    return [run.classifier for run in plan.runs if run.resampling is first]


def warnings_of_data(plan: Plan) -> list[Message]:
    """What a user should know before anything is fitted."""
    return [
        Message(
            experiment=plan.file.name, dataset=named.name, message=f"{named.name}: {each.message}"
        )
        for named in plan.datasets
        for each in data_warnings(named.dataset)
    ]


def planned(
    resampling: Resampling, classifiers: Sequence[Classifier], *purpose: object
) -> list[PlannedRun]:
    """Each classifier on these splits. `purpose` tells them from other runs fitted with them."""
    return [
        PlannedRun(identify((purpose, place)), resampling, classifier)
        for place, classifier in enumerate(classifiers)
    ]


@contextmanager
def fitting(
    file: ConfigFile, like: Sequence[PlannedRun], fits: int, jobs: int | None, quiet: bool
) -> Iterator[Fit]:
    """One pool and one progress bar for several calls, on runs like these with so many fits."""
    manner, before = FitOptions(file.config.seed, True, file.config.timeout, for_storing=False), 0
    with closing(open_pool(like, jobs)) as pool, progress_bar(fits, "fits", quiet) as progress:

        def fit(runs: Sequence[PlannedRun]) -> dict[PlannedRun, Run]:
            nonlocal before
            ended = fit_runs(runs, manner, pool, lambda done: progress(before + done))
            records = {record.id: record for record in ended}
            before += sum(run.fits for run in runs)
            return {run: records[run.id] for run in runs}

        yield fit


def losses_of(
    named: NamedDataset,
    estimator: Estimator,
    splits: Sequence[Split],
    runs: Sequence[Run],
    start: int = 0,
    codes: str | None = None,
) -> Losses:
    """The plain losses of runs whose splits, from the one at `start` on, are these.

    `codes` is a column that is open to chains, which matters to statements about a shipped fit.
    """
    rows = named.dataset
    outline = Outline(
        rows.y,
        rows.classes,
        rows.groups,
        rows.time is not None,
        named.sampling == "by_class",
        columns=len(rows.columns),
        codes=codes,
    )
    trials = Trials.from_splits(estimator.name, estimator.model_dump(), splits, outline)
    part = slice(start, start + len(splits))
    predicted = np.array([np.concatenate(run.predictions[part]) for run in runs])
    reads = [partial(prediction_of, run, part) for run in runs]
    return Losses.from_predictions(trials, [run.classifier for run in runs], predicted, reads)


def prediction_of(run: Run, splits: slice) -> Prediction:
    """What it said in these of its splits."""
    first, end, _ = splits.indices(len(run.predictions))
    rows = (sum(map(len, run.predictions[:at])) for at in (first, end))
    return run.prediction().take(slice(*rows))


def probed_by_part(
    resampling: Resampling, runs: Sequence[Run], own_code: Sequence[bool]
) -> Iterator[list[Probed | FoldFits]]:
    """For each part of the splits that was probed, what `Losses.with_probes` takes."""
    assert resampling.probing is not None
    assert resampling.probing_id is not None
    rows = resampling.named.dataset
    probes = probe_predictions(resampling.probing, resampling.probing_id, runs, len(rows.classes))
    for start, end in pairwise(accumulate(resampling.probed_fits, initial=0)):
        yield probed_in(probes.of_fits(start, end), rows.y, own_code)
