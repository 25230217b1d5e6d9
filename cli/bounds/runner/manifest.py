"""A plan as the records that describe it in a results folder."""

import hashlib
from pathlib import Path

import numpy as np

from bounds.config.datasets import NamedDataset
from bounds.config.grid import choice
from bounds.config.plain_values import plain
from bounds.data.cells.codes import likeness
from bounds.data.dataset import Dataset
from bounds.data.quality.warnings import data_warnings
from bounds.families.imported.building import merged
from bounds.fitting.classifier import Classifier
from bounds.fitting.codes import open_to_chains
from bounds.runner.code import versions
from bounds.runner.plan import Plan
from bounds.store.files import identify
from bounds.store.folder import ways_to
from bounds.store.recording import labels_of, subgroups_of
from bounds.store.records import (
    RULE,
    ClassifierEntry,
    CostLimits,
    DatasetEntry,
    EstimatorEntry,
    Manifest,
    Notice,
    Predictors,
    Shared,
)


def make_manifest(plan: Plan, folder: Path, shards: int | None = None) -> Manifest:
    """The manifest of a plan that is stored in this folder."""
    config = plan.file.config
    resolved = {"seed": config.seed, "confidence": config.confidence} | plan.file.values
    resolved.pop("output", None)
    return Manifest(
        name=plan.file.name,
        seed=config.seed,
        confidence=config.confidence,
        margin=config.margin,
        rule=RULE,
        tolerance=config.tolerance,
        prefer=config.prefer,
        limits=CostLimits(**config.limits.model_dump()) if config.limits else CostLimits(),
        checks=[check.model_dump(exclude_unset=True, by_alias=True) for check in config.checks],
        config=plain(resolved),
        config_folders=ways_to(plan.file.folder.resolve(), folder.resolve()),
        config_file=plan.file.path.name if plan.file.path else "",
        code=plan.code.everything(),
        code_files={
            module: ways_to(path.resolve(), folder.resolve())
            for module, path in sorted(plan.code.files.items())
        },
        versions=versions(),
        shards=shards,
        classifiers=_classifiers(plan),
        datasets=[_dataset(plan, named, shards is not None) for named in plan.datasets],
    )


def shared_records(plan: Plan) -> list[Shared]:
    """What is stored once for all classifiers."""
    files = [each for named in plan.datasets for each in (named.dataset, named.dataset.test)]
    labels = [labels_of(each) for each in files if each is not None]
    probings = [each.probing for each in plan.resamplings if each.probing is not None]
    return [*labels, *(resampling.record for resampling in plan.resamplings), *probings]


def _classifiers(plan: Plan) -> list[ClassifierEntry]:
    entries = []
    for cell, run in zip(plan.cells, plan.runs, strict=False):
        classifier = run.classifier
        candidates = [each.choice for each in classifier.candidates]
        settings = (
            {"scale": classifier.scale}
            | classifier.settings.model_dump()
            | choice({key: value for key, value in cell.settings.items() if len(key) == 1})
        )
        tuned = candidates[0] if candidates else {}
        settings = merged(settings | dict.fromkeys(tuned, "tuned"))  # in a step too
        entries.append(
            ClassifierEntry(
                name=classifier.name,
                family=classifier.family.name,
                settings=plain({k: v for k, v in settings.items() if k not in (*tuned, "family")}),
                candidates=plain(candidates),
                raw=classifier.family.takes_raw_columns,
                own_code=classifier.has_own_code,
                relies_on=sorted(classifier.relies_on),
            )
        )
    return entries


def _dataset(plan: Plan, named: NamedDataset, sharded: bool) -> DatasetEntry:
    dataset, test = named.dataset, named.dataset.test
    resamplings = [each for each in plan.resamplings if each.named is named]
    notices = [Notice(kind=each.kind, message=each.message) for each in data_warnings(dataset)]
    notices += [
        Notice(kind="splits", message=message)
        for each in resamplings
        for message in each.estimator.estimator.warnings(named.sample)
    ]
    classifiers = [run.classifier for run in plan.runs if run.resampling is resamplings[0]]
    notices += _unnamed_positive(dataset, classifiers)
    certified = any(run.classifier.certified for run in plan.runs)
    if certified and all(each.estimator.estimator.traits.held_out for each in resamplings):
        message = "Add `resubstitution` to the estimators to get the classifiers' risk bounds."
        notices.append(Notice(kind="no_bounds", message=message))
    return DatasetEntry(
        name=named.name,
        source=named.source,
        fingerprint=dataset.fingerprint,
        labels=identify(labels_of(dataset)),
        test_fingerprint=None if test is None else test.fingerprint,
        test_labels=None if test is None else identify(labels_of(test)),
        # Each machine may have its own copy of a file, saved in its own way.
        file_digests=(None, None) if sharded else _file_digests(plan, named),
        features=len(dataset.columns),
        predictors=_predictors(dataset, classifiers),
        stakes=named.metric.stakes,
        sampling=named.sampling,
        subgroups=subgroups_of(dataset, test),
        warnings=list(dict.fromkeys(notices)),
        estimators=[
            EstimatorEntry(
                name=each.estimator.name,
                kind=each.estimator.estimator.name,
                settings=each.estimator.estimator.model_dump(),
                splits=each.id,
                probing=each.probing_id,
                runs={run.classifier.name: run.id for run in plan.runs if run.resampling is each},
            )
            for each in resamplings
        ],
    )


def _predictors(dataset: Dataset, classifiers: list[Classifier]) -> Predictors:
    def incomplete(rows: Dataset | None) -> int:
        return 0 if rows is None else int(np.isnan(rows.x).any(axis=1).sum())

    layout, columns = dataset.file_layout, dataset.columns
    named = columns if layout.header and len(columns) <= 30 else ()
    return Predictors(
        names=[each.name for each in named],
        categorical_names=[each.name for each in named if each.categories is not None],
        categorical=sum(each.categories is not None for each in columns),
        incomplete=incomplete(dataset),
        incomplete_tested=incomplete(dataset.test),
        outcome=layout.targets[0] if layout.header and len(layout.targets) == 1 else None,
        group=layout.group if layout.header else None,
        codes=open_to_chains(dataset, classifiers),
    )


def _unnamed_positive(dataset: Dataset, classifiers: list[Classifier]) -> list[Notice]:
    if (
        dataset.positive is not None
        or len(dataset.classes) != 2
        or likeness(dataset.classes[1]) == 1
    ):
        return []
    return [
        Notice(
            kind="positive",
            message=f"`{name}` speaks of the positive class. None is named, so it means "
            f"'{dataset.classes[1]}'. Add `positive` to the data set.",
        )
        for each in classifiers
        if (name := each.relies_on.get("positive"))
    ]


def _file_digests(plan: Plan, named: NamedDataset) -> tuple[str | None, str | None]:
    entry = plan.file.config.datasets[named.name]

    def digest(given: object) -> str | None:
        path = plan.file.folder / given.expanduser() if isinstance(given, Path) else None
        if path is None or not path.is_file():
            return None
        with path.open("rb") as file:
            return identify((hashlib.file_digest(file, "sha256").hexdigest(), entry.sheet))

    return entry.builtin or digest(entry.path), digest(entry.test)
