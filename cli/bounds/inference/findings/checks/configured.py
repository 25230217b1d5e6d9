"""A config's own checks, as a report shows them and as they bear on its recommendation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
from msgspec import structs

from bounds.errors import BoundsError, ResultsError
from bounds.inference.findings.checks.claims import Claim, claims, selection_of
from bounds.inference.findings.checks.judgement import Judgement
from bounds.inference.findings.checks.limits import remembered
from bounds.inference.findings.checks.verdicts import judge
from bounds.inference.findings.thresholds import THRESHOLD_METHODS
from bounds.inference.level import Level
from bounds.inference.reasons import Why, distinct
from bounds.store.checks import Check
from bounds.store.experiment import Results, StoredExperiment
from bounds.store.folder import MANIFEST
from bounds.store.records import DatasetEntry
from bounds.store.revisions import unfit_to_pass


@dataclass(frozen=True)
class Checked:
    """The checks of one data set, but for those against a baseline."""

    judgements: Sequence[Judgement] = ()  # as `bounds check` gives them
    candidates: int = 0  # the classifiers that they name
    passing: frozenset[str] = frozenset()  # with a look for each candidate
    failing: frozenset[str] = frozenset()
    # The counts alone give a threshold's bound, so going by it spends no look.
    by_threshold: frozenset[str] = frozenset()
    limit_a_class: bool = False
    has_baseline: bool = False
    problems: Sequence[str] = ()  # why some cannot be judged


def stored_checks(experiment: StoredExperiment) -> list[Check]:
    """As the last `run` stored them."""
    try:
        checks = msgspec.convert(experiment.manifest.checks, list[Check])
    except msgspec.ValidationError as error:
        raise ResultsError(
            f"{experiment.folder / MANIFEST} has a check that cannot be read: {error}. "
            "Run its config again."
        ) from None
    for each in checks:
        each.validate()
    return checks


def checked(experiment: StoredExperiment, entry: DatasetEntry, level: Level) -> Checked:
    """Never an error, since a report shows what there is."""
    if not experiment.manifest.checks:
        return Checked()
    found, has_baseline, losses_of = [], False, remembered()
    try:
        for check in stored_checks(experiment):
            if selection_of(check).has_dataset(entry.name):
                has_baseline |= check.baseline is not None
                own = structs.replace(check, dataset=entry.name, baseline=None)
                found += (
                    claims(Results((experiment,), (), ()), own, None) if own.requirements else []
                )
        judgements = judge(found, level, False, losses_of).judgements
    except BoundsError as error:
        return Checked(problems=[f"The checks cannot be judged. {error}"])
    if unfit_to_pass(experiment) or not all(gap.failed for gap in experiment.gaps):
        judgements = [_unproven(each) for each in judgements]

    own_claims: dict[str, list[Claim]] = defaultdict(list)
    for claim in found:
        own_claims[claim.classifier].append(claim)
    in_doubt = {each.classifier for each in judgements if each.verdict != "proven"}

    count = len(own_claims)

    def passes_as_the_choice(name: str) -> bool:
        paid = [
            replace(each, check=structs.replace(each.check, looks=max(each.check.looks, count)))
            for each in own_claims[name]
        ]
        return judge(paid, level, False, losses_of).verdict == "proven"

    return Checked(
        judgements,
        count,
        frozenset(filter(passes_as_the_choice, own_claims.keys() - in_doubt)),
        frozenset(each.classifier for each in judgements if each.verdict == "disproven"),
        frozenset(
            each.classifier
            for each in judgements
            if each.verdict == "proven" and each.method in THRESHOLD_METHODS
        ),
        any(claim.metric.aspect == "class" for claim in found),
        has_baseline,
    )


def _unproven(found: Judgement) -> Judgement:
    """`bounds check` refuses such a folder, so no pass may be read off its report."""
    if found.verdict != "proven":
        return found
    return structs.replace(found, verdict="undecided", note=distinct(Why.NOT_WHOLE, *found.note))
