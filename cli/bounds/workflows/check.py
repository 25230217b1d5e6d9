"""`bounds check`: whether stored runs prove that requirements are met."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path

from msgspec import structs

from bounds.errors import BoundsError, Exit, ResultsError
from bounds.inference import messages
from bounds.inference.findings.checks.claims import Claim, claims, selection_of
from bounds.inference.findings.checks.configured import stored_checks
from bounds.inference.findings.checks.judgement import Gate
from bounds.inference.findings.checks.verdicts import judge
from bounds.inference.level import Level
from bounds.render import junit_format, terminal, verdicts
from bounds.render.document import Paragraph
from bounds.render.json_format import FORMAT
from bounds.render.reasons import worded_rows
from bounds.store.checks import Check
from bounds.store.experiment import Results, StoredExperiment
from bounds.store.revisions import unfit_to_pass
from bounds.workflows.door import Names, PathLike, door, one_of, several
from bounds.workflows.output import output_to
from bounds.workflows.result import SUMMARY_FORMATS, Remarks, Result, delivered
from bounds.workflows.stored_runs import ResultsSource, StoredRuns, stored_runs

_EXITS = {
    "proven": Exit.DONE,
    "disproven": Exit.DISPROVEN,
    "run_failed": Exit.RUNS_FAILED,
    "undecided": Exit.UNDECIDED,
}
_BY_SUFFIX = {".json": "json", ".xml": "junit"}


class _Baselines(dict[str, StoredRuns]):
    """By the name that a check gives them. A folder is read when it is first asked for."""

    def __missing__(self, folder: str) -> StoredRuns:
        return self.setdefault(folder, stored_runs(folder))


@door
def check(
    results: ResultsSource = "results",
    *,
    max_error: float | None = None,
    max_miss_rate: float | None = None,
    max_false_alarm_rate: float | None = None,
    min: Mapping[str, float] | None = None,
    max: Mapping[str, float] | None = None,
    class_: str | int | bool | None = None,
    each: Names = (),
    better_than: str | None = None,
    no_worse_than: str | None = None,
    baseline: ResultsSource | None = None,
    margin: float | None = None,
    metric: str | None = None,
    same_rows: bool = False,
    looks: int = 1,
    allow_textbook: bool = False,
    dataset: Names = (),
    classifier: Names = (),
    estimator: Names = (),
    confidence: float | None = None,
    format: str | None = None,
    output: PathLike | None = None,
) -> Result:
    """Judge the given requirements, or if there are none those of the configs.

    The result's `verdict` is proven, disproven, undecided or run_failed. Only proven has the
    `exit_code` 0, and only then is the result true in an `assert`.
    """
    format = format or _BY_SUFFIX.get(Path(output or "").suffix.lower(), "terminal")
    one_of("format", format, (*SUMMARY_FORMATS, "junit"))
    baselines = _Baselines()
    if isinstance(baseline, Result):
        earlier = stored_runs(baseline)
        baseline, baselines[earlier.name] = earlier.name, earlier
    given = Check(
        max_error=max_error,
        max_miss_rate=max_miss_rate,
        max_false_alarm_rate=max_false_alarm_rate,
        min=_limits("min", min),
        max=_limits("max", max),
        class_=class_,
        each=several(each),
        better_than=better_than,
        no_worse_than=no_worse_than,
        baseline=None if baseline is None else os.fspath(baseline),
        margin=margin,
        metric=metric,
        same_rows=same_rows,
        looks=looks,
        allow_textbook=allow_textbook,
        dataset=several(dataset),
        classifier=several(classifier),
        estimator=several(estimator),
    )
    if given.requirements:
        given.validate()
    runs = stored_runs(results)
    whole = _whole(runs, given)
    level = Level(whole.confidence if confidence is None else confidence)
    found = list((_claims if given.requirements else _configured)(whole, given, baselines))
    if not found:
        raise BoundsError(
            "There is nothing to check. Give a requirement such as --max-error 0.05, or add "
            "`checks:` for the selected runs to the config and run it again."
        )
    _require_current(runs, found)
    file = output_to(output, (i for read in (runs, *baselines.values()) for i in read.inputs()))
    return delivered(_result(judge(found, level), file is not None), format, file)


def _limits(key: str, given: Mapping[str, float] | None) -> dict[str, float]:
    if not isinstance(given, Mapping | None):
        raise BoundsError(f"`{key}` takes a mapping from metrics to limits, not {given!r}.")
    for name, limit in (given or {}).items():
        if not isinstance(limit, Real) or isinstance(limit, bool):
            raise BoundsError(f"`{key}` takes a number for each metric, not {name!r}: {limit!r}.")
    return {str(name): float(limit) for name, limit in (given or {}).items()}


def _result(gate: Gate, to_file: bool) -> Result:
    lines, summary = verdicts.lines(gate), Paragraph(verdicts.summary(gate), "line")
    head = {"format": FORMAT, "confidence": gate.confidence, "verdict": gate.verdict}
    return Result(
        head | {"checks": worded_rows(gate.judgements)},
        [*lines, summary],
        texts={"terminal": terminal.render(lines), "junit": junit_format.render(gate)},
        # A CI log should say why it stopped, even when the verdicts went to a file.
        remarks=Remarks(after=[*lines, summary] if to_file else [summary]),
        exit_code=_EXITS[gate.verdict],
    )


def _whole(runs: StoredRuns, given: Check) -> Results:
    """The results, unless a part of what may be selected is missing or damaged."""
    results, selection = runs.results, selection_of(given)
    problems = list(results.unreadable)
    for experiment in results.experiments:
        selected = any(selection.has_dataset(each.name) for each in experiment.manifest.datasets)
        if selected and not all(gap.failed for gap in experiment.gaps):
            problems += [each.message for each in messages.experiment_warnings(experiment)]
    if problems:
        raise _refusal(runs, problems)
    return results


def _require_current(runs: StoredRuns, found: list[Claim]) -> None:
    """A baseline is left out: it is there to stand for what was."""
    judged = {
        (claim.evaluation.experiment, claim.evaluation.dataset.name, name)
        for claim in found
        for name in (claim.classifier, claim.rival if claim.requirement != "baseline" else None)
    }
    problems = [
        messages.of_outdated(each)
        for experiment in runs.results.experiments
        for each in unfit_to_pass(experiment)
        if (experiment.name, each.dataset, each.classifier) in judged
    ]
    if problems:
        raise _refusal(runs, problems)


def _refusal(runs: StoredRuns, problems: list[str]) -> ResultsError:
    head = f"No check can pass on {runs.name} as it is."
    return ResultsError("\n".join([head, *dict.fromkeys(problems)]))


def _claims(results: Results, check: Check, baselines: _Baselines) -> list[Claim]:
    if check.baseline is None:
        return claims(results, check, None)
    baseline = _whole(baselines[check.baseline], check)
    own = {each.folder.resolve() for each in results.experiments}
    if own & {each.folder.resolve() for each in baseline.experiments}:
        raise BoundsError(
            f"The baseline {check.baseline} is among the results to check, and would be compared "
            "with itself. Give two separate folders."
        )
    return claims(results, check, baseline)


def _configured(results: Results, given: Check, baselines: _Baselines) -> Iterator[Claim]:
    """The claims of each config about its own experiment. The flags narrow or tighten them."""
    if given.margin is not None:
        raise BoundsError("--margin goes with --no-worse-than or --baseline. Add one of them.")
    if given.class_ is not None:
        raise BoundsError("--class goes with a requirement, such as --max-miss-rate 0.1. Add one.")
    structs.replace(given, max_error=0.5, same_rows=False).validate()
    wanted = selection_of(given)
    wanted.check(results)
    for experiment in results.experiments:
        if not any(wanted.has_dataset(each.name) for each in experiment.manifest.datasets):
            continue
        alone = replace(results, experiments=(experiment,))
        for stored in (_located(each, experiment) for each in stored_checks(experiment)):
            if (narrowed := _narrowed(stored, given, experiment)) is None:
                continue
            merged = structs.replace(
                narrowed,
                looks=max(stored.looks, given.looks),
                same_rows=stored.same_rows or given.same_rows,
                allow_textbook=stored.allow_textbook or given.allow_textbook,
            )
            # A limit on all rows stays, since one that holds in each level may still fail there.
            more = [column for column in given.columns if column not in stored.columns]
            checks = [merged, structs.replace(merged, each=more)] if more else [merged]
            yield from (
                claim
                for one in checks
                for claim in _claims(alone, one, baselines)
                if wanted.has_classifier(claim.classifier)
            )


def _narrowed(stored: Check, given: Check, experiment: StoredExperiment) -> Check | None:
    """To the data sets and estimators that both select, so that one of those decides it."""
    own, wanted = selection_of(stored), selection_of(given)
    own.check(Results((experiment,), (), ()))
    datasets = [
        each
        for each in experiment.manifest.datasets
        if own.has_dataset(each.name) and wanted.has_dataset(each.name)
    ]
    estimators = own.estimators or wanted.estimators
    if own.estimators and wanted.estimators:
        run = dict.fromkeys(each.name for entry in datasets for each in entry.estimators)
        estimators = tuple(n for n in run if own.has_estimator(n) and wanted.has_estimator(n))
        if not estimators:
            return None
    names = [each.name for each in datasets]
    return structs.replace(stored, dataset=names, estimator=estimators) if names else None


def _located(check: Check, experiment: StoredExperiment) -> Check:
    """Like every path in a config, a baseline starts at the config's folder."""
    if (baseline := check.baseline) is None:
        return check
    starts = experiment.manifest.config_folders
    paths = [(experiment.folder / start / baseline).resolve() for start in starts]
    found = next((path for path in paths if path.is_dir()), paths[0] if paths else baseline)
    return structs.replace(check, baseline=str(found))
