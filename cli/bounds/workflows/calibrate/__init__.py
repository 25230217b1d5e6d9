"""`bounds calibrate`: the simulation study, with the user's data as the population."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from bounds.config.datasets import NamedDataset
from bounds.config.estimators import NamedEstimator
from bounds.config.file import ConfigSource, read_config
from bounds.errors import Exit
from bounds.estimators.table import recommended
from bounds.fitting.codes import open_to_chains
from bounds.inference.level import Level
from bounds.inference.messages import Message, merged, of_runs
from bounds.render import messages
from bounds.render.console import is_lively, tell
from bounds.render.document import Paragraph
from bounds.render.json_format import FORMAT
from bounds.render.wording import counted
from bounds.runner.plan import Plan, PlannedRun, make_plan
from bounds.stats.arrays import Floats
from bounds.store.records import Run
from bounds.workflows.calibrate import coverage, document
from bounds.workflows.calibrate.coverage import Bias, Calibration, Coverage, Drawing, Tally
from bounds.workflows.calibrate.samples import Draw, Population
from bounds.workflows.door import Names, door, one_of, several, within
from bounds.workflows.result import SUMMARY_FORMATS, Remarks, Result, delivered
from bounds.workflows.unstored_runs import (
    classifiers_of,
    fitting,
    losses_of,
    prediction_of,
    probed_by_part,
    warnings_of_data,
)

_AT_ONCE = 8  # samples in memory; an interruption loses no more


@dataclass
class CalibrationStudy:
    """What was found on each data set of a config."""

    confidence: float
    warnings: list[Message]
    failures: list[Message] = field(default_factory=list)
    datasets: list[Calibration] = field(default_factory=list)
    complete: bool = True

    def lists(self) -> dict[str, Any]:
        """The flat lists of `--format json`."""
        return {
            "datasets": [each.drawing for each in self.datasets],
            "biases": [row for each in self.datasets for row in each.biases],
            "coverages": [row for each in self.datasets for row in each.coverages],
            "warnings": self.warnings,
            "failures": self.failures,
        }


@door
def calibrate(
    config: ConfigSource,
    *,
    repetitions: int = 200,
    rows: int | None = None,
    confidence: float | None = None,
    format: str = "terminal",
    overrides: Names = (),
    jobs: int | None = None,
    quiet: bool = True,
) -> Result:
    """How often intervals hold on small samples of a config's data. Nothing is stored.

    After Ctrl-C it returns the samples that were finished, with `complete` false.
    """
    one_of("format", format, SUMMARY_FORMATS)
    within("repetitions", repetitions, 2, 100_000)
    within("rows", rows, 10)
    plan = make_plan(read_config(config, several(overrides)))
    study = _study(plan, repetitions, rows, confidence, jobs, quiet)
    failures = messages.failures(study.failures)
    code = Exit.RUNS_FAILED if failures else Exit.DONE
    if not study.complete:
        failures.append(
            Paragraph("Interrupted. Only the samples that were finished count.", "line")
        )
        code = Exit.INTERRUPTED
    head = {"format": FORMAT, "confidence": study.confidence, "complete": study.complete}
    found = Result(
        head | study.lists(),
        [block for each in study.datasets for block in document.blocks(each, study.confidence)],
        remarks=Remarks(messages.warnings(study.warnings), failures),
        exit_code=code,
    )
    return delivered(found, format)


def _study(
    plan: Plan,
    repetitions: int,
    rows: int | None,
    confidence: float | None,
    jobs: int | None,
    quiet: bool,
) -> CalibrationStudy:
    """Study each data set in turn. After Ctrl-C, the samples that were finished are judged."""
    file = plan.file
    level = Level(file.config.confidence if confidence is None else confidence)
    study = CalibrationStudy(level.confidence, warnings_of_data(plan))
    populations = [
        Population(
            named, classifiers_of(plan, named), _estimators(plan, named), rows, file.config.seed
        )
        for named in plan.datasets
    ]
    firsts = [population.draw(0) for population in populations]
    plan.probe()
    for population, first in zip(populations, firsts, strict=True):
        scorer = _Scorer(file.name, population, level)
        fits = repetitions * sum(run.fits for run in first.runs)
        name = population.named.name
        _tell(f"{name}: {counted(repetitions, 'sample')}, about {counted(fits, 'fit')}.", quiet)
        try:
            with fitting(file, first.runs, fits, jobs, quiet) as fit:
                for numbers in _lots(repetitions, quiet):
                    draws = [population.draw(number) for number in numbers]
                    done = fit([run for draw in draws for run in scorer.sound(draw)])
                    for draw in draws:
                        scorer.add(draw, done)
        except KeyboardInterrupt:
            study.complete = False
        study.datasets += scorer.found()
        study.warnings += scorer.warnings + scorer.gaps()
        study.failures += scorer.failures.values()
        if not study.complete:
            break
    return study


def _estimators(plan: Plan, named: NamedDataset) -> list[NamedEstimator]:
    """The config's. A sample has no test file, so `test` gives way to what is recommended then."""
    listed = [each.estimator for each in plan.resamplings if each.named is named]
    usable = [each for each in listed if not each.estimator.traits.on_test_file]
    if len(usable) < len(listed) and not any(e.estimator.traits.held_out for e in usable):
        estimator = recommended(replace(named.sample, test_rows=None))
        return [NamedEstimator(estimator.name, estimator, ()), *usable]
    return usable


def _lots(repetitions: int, quiet: bool) -> Iterator[range]:
    """The samples' numbers, a few at a time. Where no bar is drawn, each quarter is announced."""
    for start in range(0, repetitions, _AT_ONCE):
        end = min(start + _AT_ONCE, repetitions)
        yield range(start, end)
        if 4 * end // repetitions > 4 * start // repetitions and not is_lively(sys.stderr):
            _tell(f"{end:,} of {repetitions:,} samples done.", quiet)


def _tell(text: str, quiet: bool) -> None:
    tell([Paragraph(text)], quiet)


class _Scorer:
    """Tallies one data set's samples. A classifier that fails on any of them is left out whole."""

    def __init__(self, experiment: str, population: Population, level: Level) -> None:
        self._experiment, self._population = experiment, population
        self._tallies = [Tally(level) for _ in population.estimators]
        self._own_code = [each.has_own_code for each in population.classifiers]
        self._sizes: list[tuple[int, int]] = []
        self.failures: dict[str | None, Message] = {}
        self.warnings: list[Message] = []

    def sound(self, draw: Draw) -> list[PlannedRun]:
        return [run for run in draw.runs if run.classifier.name not in self.failures]

    def add(self, draw: Draw, done: Mapping[PlannedRun, Run]) -> None:
        failures, warnings = of_runs(self._experiment, [done[r] for r in draw.runs if r in done])
        self.failures = {each.classifier: each for each in failures} | self.failures
        self.warnings = merged([*self.warnings, *warnings])
        if not (sound := self.sound(draw)):
            return
        # A failed classifier keeps its place, with another's predictions, and is never reported.
        runs = [done[run if run in sound else sound[0]] for run in draw.runs]
        named, start, holdout = draw.named, 0, sum(map(len, draw.splits))
        truth = _truth(draw, runs, -1)
        rest, probes = draw.rest, probed_by_part(sound[0].resampling, runs, self._own_code)
        codes = open_to_chains(named.dataset, self._population.classifiers)
        rest_units = len(rest) if rest.groups is None else len(np.unique(rest.groups))
        for each, splits, tally in zip(
            self._population.estimators, draw.splits, self._tallies, strict=True
        ):
            if not splits:
                continue
            losses = losses_of(named, each.estimator, splits, runs, start, codes).by(named.metric)
            if each.estimator.traits.resamples:
                losses = losses.with_probes(next(probes))
            start, about = start + len(splits), truth
            if each.estimator.traits.about == "training_part":
                about, holdout = _truth(draw, runs, holdout), holdout + 1
            tested = np.mean(losses.trials.times_tested > 0) * self._population.size
            tally.add(losses, truth, about, float(tested / rest_units))
        self._sizes.append((len(named.dataset), len(rest)))

    def found(self) -> list[Calibration]:
        """The study, if any sample was finished."""
        population, named = self._population, self._population.named
        names = {
            place: each.name
            for place, each in enumerate(population.classifiers)
            if each.name not in self.failures
        }
        if not (self._sizes and names):
            return []
        rows, truth_rows = map(round, np.mean(self._sizes, axis=0).tolist())
        drawing = Drawing(
            experiment=self._experiment,
            dataset=named.name,
            metric=named.metric.name,
            repetitions=len(self._sizes),
            rows=rows,
            groups=None if named.dataset.groups is None else population.size,
            truth_rows=truth_rows,
            limits=population.limits(rows, truth_rows),
        )
        biases: list[Bias] = []
        coverages: list[Coverage] = []
        for each, tally in zip(population.estimators, self._tallies, strict=True):
            biases += coverage.biases(drawing, each.name, tally, names)
            coverages += coverage.coverages(drawing, each.name, tally, names)
        return [Calibration(drawing, biases, coverage.with_verdicts(coverages))]

    def gaps(self) -> list[Message]:
        """The estimators and classifiers that gave no estimate on some samples."""
        name, drawn = self._population.named.name, len(self._sizes)
        title, found = self._population.named.metric.title, []
        for each, tally in zip(self._population.estimators, self._tallies, strict=True):
            about = partial(Message, experiment=self._experiment, dataset=name, estimator=each.name)
            if lost := drawn - len(tally.truths):
                text = (
                    f"{name}: {each.name} gave no estimate on {lost:,} of "
                    f"{counted(drawn, 'sample')}, for lack of rows or of a class. Raise --rows."
                )
                found.append(about(message=text))
            for place, own in enumerate(self._population.classifiers):
                if (lost := tally.valueless(place)) and own.name not in self.failures:
                    text = f"It has no {title} by {each.name} on {counted(lost, 'sample')}."
                    found.append(about(classifier=own.name, message=text))
        return found


def _truth(draw: Draw, runs: Sequence[Run], split: int) -> Floats:
    """Each classifier's metric on the remaining rows; NaN where it has no value."""
    rest, metric = draw.rest, draw.named.metric
    predictions = (prediction_of(run, slice(split, split + 1 or None)) for run in runs)
    return np.array([metric.loss(rest.y, each, len(rest.classes)) for each in predictions])
