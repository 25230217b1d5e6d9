"""Which row each stored prediction is about, and how the rows were split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from bounds.estimators.split import Role, Split
from bounds.estimators.traits import TRAITS, Traits
from bounds.metrics.statistic import kin_of
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.store.experiment import Evaluation
from bounds.store.records import StoredSplit

_OFTEN = 4
# A class of fewer rows is learnt worse for each one that is held out.
_SMALL_CLASS = 10


@dataclass(frozen=True)
class Design:
    """What the basis of a statement depends on, apart from its method."""

    estimator: str
    units: int  # the rows that were split, or their groups
    splits: int
    repeats: int
    halvings: int
    training_share: float  # of the distinct rows, in the mean over splits
    stratified: bool = False
    grouped: bool = False
    timed: bool = False
    by_class: bool = False  # the class shares were chosen, not drawn
    own_splits: bool = False  # the user's, and nothing shows that they were drawn at random
    crowded: bool = False  # the sample has rows, or groups, enough for its columns; no split has
    of_level: bool = False  # only one level's rows are judged; the counts above are of all
    merged: bool = False  # the first class stands for several

    @property
    def traits(self) -> Traits:
        return TRAITS[self.estimator]

    @property
    def folds(self) -> int:
        """The splits of one repeat."""
        return self.splits // self.repeats

    @property
    def folds_unknown(self) -> bool:
        """Whether each repeat is stored as one split, as for predictions that name no folds."""
        return self.traits.repeatable and self.folds == 1

    @property
    def one_unit_a_split(self) -> bool:
        """Whether each split tests a single row or group."""
        return not self.traits.with_replacement and self.folds >= self.units

    @property
    def repeated(self) -> bool:
        """Whether enough different splits test each row to remove the luck of any one."""
        return self.repeats >= 5 and self.folds < self.units

    @property
    def one_fit(self) -> bool:
        """Whether one fitted classifier made all predictions, on rows that it had not seen."""
        return self.traits.one_fit


@dataclass(frozen=True, eq=False)
class Outline:
    """The labels of a data set, and what is known of how its rows are related."""

    y: Ints
    classes: tuple[str, ...]
    groups: Ints | None = None
    timed: bool = False
    by_class: bool = False
    fitted_classes: tuple[int, ...] = ()  # a test file may lack some of them
    columns: int = 0  # the features that the fits had, if that is known
    codes: str | None = None  # one of them, as in `Predictors`


@dataclass(frozen=True, eq=False)
class Trials:
    """The tested rows of all splits, end to end. One prediction of a row is a trial."""

    design: Design
    outline: Outline  # of the rows that `row` indexes
    row: Ints  # by trial
    split: Ints  # by trial
    roles: tuple[Role, ...]  # by split
    repeat: Ints  # by split

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Trials":
        """The trials of stored runs."""
        labels, tested = evaluation.labels, evaluation.tested_labels
        outline = Outline(
            y=np.array(tested.y, dtype=np.int64),
            classes=tuple(tested.classes),
            groups=None if tested.groups is None else np.array(tested.groups, dtype=np.int64),
            timed=labels.time is not None or tested.time is not None,
            by_class=evaluation.dataset.sampling == "by_class",
            fitted_classes=tuple(set(labels.y)),
            columns=evaluation.dataset.features,
            codes=predictors.codes if (predictors := evaluation.dataset.predictors) else None,
        )
        estimator = evaluation.estimator
        return cls.from_splits(estimator.kind, estimator.settings, evaluation.splits, outline)

    @classmethod
    def from_splits(
        cls,
        kind: str,
        settings: Mapping[str, Any],
        splits: Sequence[Split] | Sequence[StoredSplit],
        outline: Outline,
    ) -> "Trials":
        """The trials of an estimator's splits."""
        rows = len(outline.y)
        main = [split for split in splits if split.role == "main"]
        trained = [
            rows - len(split.test) if split.train is None else len(np.unique(split.train))
            for split in main
        ]
        units = rows if outline.groups is None else len(np.unique(outline.groups))
        # To leave out each unit in turn is no choice, whoever makes it.
        each_alone = TRAITS[kind].repeatable and all(split.train is None for split in main)
        each_alone = each_alone and sum(split.repeat == 0 for split in main) == units
        share, needed = sum(trained) / len(main) / rows, outline.columns + len(outline.classes)
        design = Design(
            estimator=kind,
            units=units,
            splits=len(main),
            repeats=len({split.repeat for split in main}),
            halvings=len({split.repeat for split in splits if split.role == "half"}) // 2,
            training_share=share,
            stratified=bool(settings.get("stratify")),
            grouped=outline.groups is not None,
            timed=outline.timed,
            by_class=outline.by_class,
            own_splits=bool(settings.get("own")) and not each_alone,
            crowded=any(n * share <= needed and 0 < outline.columns <= n for n in (rows, units)),
        )
        return cls(
            design,
            outline,
            row=np.fromiter(chain.from_iterable(split.test for split in splits), np.int64),
            split=np.repeat(np.arange(len(splits)), [len(split.test) for split in splits]),
            roles=tuple(split.role for split in splits),
            repeat=np.array([split.repeat for split in splits], dtype=np.int64),
        )

    def places_in(self, other: "Trials") -> Ints | None:
        """Where each trial stands among the other's, if only their order differs."""
        if len(self.row) != len(other.row):
            return None
        keys = [each._keys for each in (self, other)]
        own, theirs = (np.lexsort(each) for each in keys)
        same = np.array_equal(keys[0][:, own], keys[1][:, theirs])
        return theirs[np.argsort(own)] if same else None

    @property
    def _keys(self) -> Ints:
        """By trial: its row, and its split, whatever number that was given."""
        first = np.full(len(self.roles), len(self.outline.y))
        np.minimum.at(first, self.split, self.row)
        return np.array([self.row, first[self.split], self.repeat[self.split], self.main])

    def having(self, role: Role) -> Mask:
        """The trials of the splits with this role."""
        return np.array([own == role for own in self.roles], dtype=bool)[self.split]

    @cached_property
    def main(self) -> Mask:
        """The trials that make the estimate."""
        return self.having("main")

    @cached_property
    def group(self) -> Ints | None:
        """Each row's group, numbered from 0 with no gap."""
        groups = self.outline.groups
        return None if groups is None else np.unique(groups, return_inverse=True)[1]

    @cached_property
    def truth(self) -> Ints:
        """The true class, by trial."""
        return self.outline.y[self.row]

    @cached_property
    def times_tested(self) -> Ints:
        """The main trials of each row."""
        return np.bincount(self.row[self.main], minlength=len(self.outline.y))

    @cached_property
    def kin(self) -> Ints | None:
        """By main trial, a number that it shares with those of its split and its group."""
        if self.group is None:
            return None
        return kin_of(self.split[self.main], self.group[self.row[self.main]])

    @cached_property
    def tests_often(self) -> bool:
        """Whether so many different fits predict each row that the row shows how they differ."""
        times = self.times_tested[self.times_tested > 0]
        return self.design.repeated and times.mean() >= _OFTEN

    @cached_property
    def class_counts(self) -> Ints:
        """The distinct rows of each class that were tested."""
        tested = self.outline.y[self.times_tested > 0]
        return np.bincount(tested, minlength=len(self.outline.classes))

    @cached_property
    def class_units(self) -> Ints:
        """The rows of each class, tested or not, or the groups that have such rows."""
        y, classes = self.outline.y, len(self.outline.classes)
        if self.outline.groups is not None:
            y = np.unique(self.outline.groups * classes + y) % classes
        return np.bincount(y, minlength=classes)

    @cached_property
    def group_counts(self) -> Floats | None:
        """The tested rows, by group and class."""
        if self.group is None:
            return None
        held, tested = (
            np.zeros((self.group.max() + 1, len(self.outline.classes))),
            self.times_tested > 0,
        )
        np.add.at(held, (self.group[tested], self.outline.y[tested]), 1)
        return held

    @cached_property
    def class_losses(self) -> Floats:
        """For each small class, the share of it that a fit lacks when it meets one of its rows."""
        units = np.maximum(self.class_units, 1)
        lacking = 1 - self.design.training_share * (units - 1) / units
        return np.where(units < _SMALL_CLASS, lacking, 0.0)
