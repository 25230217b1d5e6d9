"""`report --metric`: stored runs, as if their config had named another metric."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from msgspec import structs

from bounds.errors import BoundsError
from bounds.inference.selection import Selection
from bounds.store.checks import RIVALS
from bounds.store.experiment import Results, StoredExperiment
from bounds.store.records import DatasetEntry, Manifest

_NEEDS = {
    "positive": "two classes and `positive`",
    "positive_of_two": "`positive`",
    "costs": "`costs`",
}


def judged_by(results: Results, name: str, wanted: tuple[str, ...]) -> Results:
    """Of the data sets, those that are `wanted` must have what it needs; all, if none is named."""
    experiments = tuple(_experiment(each, name, wanted) for each in results.experiments)
    return replace(results, experiments=experiments)


def _experiment(stored: StoredExperiment, name: str, wanted: tuple[str, ...]) -> StoredExperiment:
    manifest, warnings = stored.manifest, list(stored.warnings)
    entries = {
        each.name: _entry(stored, each, name) if each.name in wanted or not wanted else each
        for each in manifest.datasets
    }
    changed = [e for e in manifest.datasets if _unit(e) != _unit(entries[e.name])]
    if changed and any(run.deploy for each in stored.evaluations for run in each.runs):
        warnings.append(
            f"Tuning went by the {changed[0].metric.title}. To tune by {name}, make that the "
            "config's `metric` and run it again."
        )
    checks = [own for each in manifest.checks for own in _in_its_own_terms(each, manifest)]
    if changed and (manifest.margin or manifest.tolerance):
        warnings.append(
            f"The config's `margin` and `tolerance` go by the {changed[0].metric.title}, and are "
            "left out here. Its checks are judged as they are."
        )
        manifest = structs.replace(manifest, margin=None, tolerance=None)
    return replace(
        stored,
        manifest=structs.replace(manifest, datasets=list(entries.values()), checks=checks),
        evaluations=tuple(replace(e, dataset=entries[e.dataset.name]) for e in stored.evaluations),
        warnings=tuple(warnings),
    )


def _in_its_own_terms(check: dict[str, Any], manifest: Manifest) -> Iterator[dict[str, Any]]:
    """For each of its data sets, with the metric and the margin that it takes from the config."""
    if not any(check.get(key) for key in RIVALS):
        yield check
        return
    selection = Selection.of(check.get("dataset") or ())
    for entry in (each for each in manifest.datasets if selection.has_dataset(each.name)):
        own = check | {"dataset": entry.name, "metric": check.get("metric") or entry.stakes.name}
        if check.get("margin") is None and (check.get("no_worse_than") or check.get("baseline")):
            own["margin"] = (own["metric"] == entry.stakes.name and manifest.margin) or 0.0
        yield own


def _unit(entry: DatasetEntry) -> str:
    return entry.metric.our_name()


def _entry(stored: StoredExperiment, entry: DatasetEntry, name: str) -> DatasetEntry:
    changed = structs.replace(entry, stakes=replace(entry.stakes, name=name))
    metric = changed.metric
    labels = next((each.labels for each in stored.evaluations if each.dataset is entry), None)
    if entry.graded and not metric.is_plain:
        raise BoundsError(
            f"--metric {name} needs classes, and '{entry.name}' says only right or wrong. "
            "Use error or accuracy."
        )
    if labels and (need := metric.lacks(len(labels.classes))):
        raise BoundsError(
            f"--metric {name} needs {_NEEDS[need]}, which '{entry.name}' lacks. Give that where "
            "the runs were made, and make them again, or choose another metric."
        )
    return changed
