"""What would settle a claim that is not proven: more rows, or another threshold."""

from msgspec import structs

from bounds.inference import reasons
from bounds.inference.findings.checks.claims import Claim
from bounds.inference.findings.checks.judgement import Judgement
from bounds.inference.findings.checks.limits import Quantity
from bounds.inference.findings.checks.rows_needed import rows_needed
from bounds.inference.findings.thresholds import loss_as_shipped, run_of
from bounds.inference.level import Level
from bounds.inference.reasons import Reason, Why, distinct


def with_way_out(
    found: Judgement, claim: Claim, by: Quantity, level: Level, claims: int, plan: bool
) -> Judgement:
    """An undecided judgement, with the size of a test set that would decide it, if one would."""
    if _is_beyond_chance(by, claim):
        return structs.replace(found, note=distinct(Why.BEYOND_CHANCE, *found.note))
    if not plan or found.value is None or not found.basis or _stays_textbook(found, claim):
        return found
    alone = level.shared(claim.check.looks)
    needed = rows_needed(by, _expected(claim, found.value), claim.limit, alone, claims)
    if needed is None:
        return found
    return structs.replace(
        found,
        rows_needed=needed.rows,
        groups_needed=needed.groups,
        assumed=needed.assumed,
        note=distinct(needed.note, *found.note),
    )


def _is_beyond_chance(by: Quantity, claim: Claim) -> bool:
    """Then the observed difference is no ground to plan on. In a level it may be real."""
    return bool(by.paired and not claim.subgroup and by.losses and by.losses.beyond_chance.any())


def _stays_textbook(found: Judgement, claim: Claim) -> bool:
    """Whether the method has no better basis on a test set of any size."""
    lasting = (reasons.MissedLevel, reasons.Unmeasured, reasons.Approximate)
    decides = claim.evaluation.estimator.traits.one_fit and not claim.check.allow_textbook
    return decides and any(isinstance(each, lasting) for each in found.note)


def threshold_advice(found: Judgement, claim: Claim) -> Reason | None:
    """For a rate of one class that may be too high, unless the config has a requirement."""
    evaluation, metric = claim.evaluation, claim.metric
    own = run_of(evaluation, claim.classifier)
    movable = own is not None and own.has_scores
    if not movable or evaluation.imported or any(run.cut for run in evaluation.runs):
        return None
    if metric.aspect != "class" or claim.rival or claim.is_of_part:
        return None
    too_high = found.verdict != "proven" and (found.high or 0) > claim.limit
    return reasons.CanRequire(metric.our_name(), claim.limit) if too_high else None


def _expected(claim: Claim, estimate: float) -> float:
    """A fresh test set meets the shipped threshold, and not those of the training parts."""
    evaluation, rows = claim.evaluation, claim.subgroup.rows if claim.subgroup else None
    if claim.rival or claim.metric.uses_scores or evaluation.estimator.traits.on_test_file:
        return estimate
    shipped = loss_as_shipped(evaluation, claim.classifier, claim.metric, rows)
    return estimate if shipped is None else shipped
