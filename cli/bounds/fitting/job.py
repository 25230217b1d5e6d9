"""Splits to fit and predict, and what comes of that for each classifier, failures included."""

import re
import time
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from bounds.data.dataset import Dataset
from bounds.estimators.split import Split
from bounds.fitting.classifier import Classifier
from bounds.fitting.fitted import Fitted
from bounds.fitting.probes import probe_rows
from bounds.metrics.prediction import Prediction, pooled
from bounds.stats.arrays import Floats, Ints

NO_PROBES = "It cannot predict the made-up rows that show how far its fits differ ({})."


@dataclass(frozen=True, eq=False)
class Job:
    """Splits to fit and predict."""

    dataset: Dataset
    splits: Sequence[Split]
    seed: int
    fast: bool = True  # share work between fits, which changes no prediction
    scored: bool = True  # else scores may be left out, where that saves time
    probed: Collection[int] = ()  # the places in `splits` whose fits also predict the probe rows
    more_probes: Floats | None = None  # rows to follow them

    @cached_property
    def probes(self) -> Floats:
        own = _probes(self.dataset, self.seed)
        return own if self.more_probes is None else np.vstack([own, self.more_probes])


@lru_cache(maxsize=1)  # task after task asks, and for a wide table they cost more than a fit
def _probes(dataset: Dataset, seed: int) -> Floats:
    return probe_rows(dataset, seed).x


def tested_rows(dataset: Dataset, split: Split) -> Floats:
    """The features of the rows that a split predicts."""
    source = dataset.test if split.on_test_file else dataset
    assert source is not None
    return source.x[split.test]


@dataclass(eq=False)
class Outcome:
    """One classifier's predictions, by the index of the split. After a failure they are partial."""

    classifier: Classifier
    predictions: dict[int, Prediction] = field(default_factory=dict)
    chosen: dict[int, int] = field(default_factory=dict)  # the candidate, where it is tuned
    probes: dict[int, Prediction] = field(default_factory=dict)  # of those that could tell
    warnings: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0
    failure: str | None = None

    def record(self, index: int, fitted: Fitted, job: Job) -> None:
        """Note what a fit of this classifier chose, and what it predicts for this split."""
        if self.classifier.candidates:
            self.chosen[index] = self.classifier.candidates.index(fitted.classifier)
        tested = tested_rows(job.dataset, job.splits[index])
        self.predictions[index] = fitted.prediction(tested, job.scored)
        if index in job.probed:
            with sparing_the_run():
                self.probes[index] = fitted.prediction(job.probes, job.scored)

    def record_with_probes(self, index: int, said: Prediction, job: Job) -> None:
        """Note what was said of a split's tested rows and, if it is probed, the rows after them."""
        if index in job.probed:
            tested = len(job.splits[index].test)
            said, self.probes[index] = said.take(slice(tested)), said.take(slice(tested, None))
        self.predictions[index] = said

    def by_split(self) -> list[Ints]:
        """The classes alone."""
        return [self.predictions[index].labels for index in range(len(self.predictions))]

    def pooled(self) -> Prediction:
        """Split after split."""
        return pooled([self.predictions[index] for index in range(len(self.predictions))])


class FitFailure(Exception):
    """A fit within a fit failed; the message is that failure's."""


@contextmanager
def watched(outcomes: Sequence[Outcome]) -> Iterator[None]:
    """Charge the time, warnings and failure of some work to the outcomes that share it."""
    start = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield
        except (Exception, SystemExit) as error:  # foreign code may raise anything
            reason = f"{type(error).__name__}: {_first_sentences(error)}"
            for outcome in outcomes:
                outcome.failure = str(error) if isinstance(error, FitFailure) else reason
    for outcome in outcomes:
        outcome.seconds += (time.perf_counter() - start) / len(outcomes)
        if caught:
            outcome.warnings.update({_first_sentences(each.message) for each in caught})


@contextmanager
def sparing_the_run() -> Iterator[None]:
    """For the probe rows, which are made up: what goes wrong with them costs a run them alone."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (Exception, SystemExit) as error:  # foreign code may raise anything
        cause = f"{type(error).__name__}: {_first_sentences(error).partition('. ')[0][:60]}"
        warnings.warn(NO_PROBES.format(cause.rstrip(".")), stacklevel=1)


def _first_sentences(message: object) -> str:
    """A library's message without its paragraphs of advice, or XGBoost's time of day."""
    text = re.sub(r"^\[\d\d:\d\d:\d\d\] (WARNING: )?(\S+:\d+:\s)?", "", str(message).strip())
    return " ".join(text.strip().split("\n\n")[0].split("Stack trace:")[0].split())[:300]
