"""The verdict on each claim of a check.

Passing needs every claim proven, so each is judged at the full level (Berger, 1982). Failing
needs just one disproven, so those limits share the level. Looks share it both ways.
"""

from collections.abc import Sequence
from math import isnan

from msgspec import structs

from bounds.estimators.traits import About
from bounds.inference import reasons
from bounds.inference.findings.checks.advice import threshold_advice, with_way_out
from bounds.inference.findings.checks.claims import Claim
from bounds.inference.findings.checks.judgement import CheckVerdict, Gate, Judgement
from bounds.inference.findings.checks.limits import (
    LossesOf,
    OneSided,
    Quantity,
    quantity_of,
    remembered,
)
from bounds.inference.level import Level
from bounds.inference.messages import flattery
from bounds.inference.reasons import Notes, Reason, Why, distinct
from bounds.inference.subgroups import too_small
from bounds.stats.basis import is_proof

# Of a folder of `run`, where the fit that is shipped can be judged, and so must be.
_NOT_SHIPPED: tuple[About, ...] = ("fold_fits", "unprobed_fits")


def judge(
    claims: Sequence[Claim], level: Level, plan: bool = True, known: LossesOf | None = None
) -> Gate:
    """Judge the claims together, and `plan` a test set for each that stays undecided."""
    losses_of, judgements, advised = known or remembered(), [], False
    for claim in claims:
        evaluation, subgroup = claim.evaluation, claim.subgroup
        classes = evaluation.tested_labels.classes
        found = Judgement(
            experiment=evaluation.experiment,
            dataset=evaluation.dataset.name,
            classifier=claim.classifier,
            estimator=evaluation.estimator.name,
            check=claim.requirement,
            metric=claim.metric.name,
            limit=claim.stated,
            positive=None if claim.positive is None else classes[claim.positive],
            column=subgroup.column if subgroup else None,
            level=subgroup.level if subgroup else None,
            against=claim.rival,
            verdict="run_failed",
            looks=claim.check.looks,
            note=distinct(claim.failure),
        )
        if claim.failure is None:
            quantity = quantity_of(claim, losses_of)
            found = _judged(found, claim, quantity, level, len(claims))
            if found.verdict == "undecided":
                worth_planning = plan and found.about not in _NOT_SHIPPED
                found = with_way_out(found, claim, quantity, level, len(claims), worth_planning)
            if not advised and (advice := threshold_advice(found, claim)):
                found, advised = structs.replace(found, note=(*found.note, advice)), True
        judgements.append(_in_units(found, claim))
    return Gate(level.confidence, judgements)


def _in_units(found: Judgement, claim: Claim) -> Judgement:
    """Its numbers were losses so far."""
    metric = claim.metric
    convert = metric.from_loss if claim.rival is None else metric.from_loss_gap
    ends = (found.high, found.low) if metric.higher_is_better else (found.low, found.high)
    value, assumed, low, high = (
        None if each is None else convert(each) for each in (found.value, found.assumed, *ends)
    )
    return structs.replace(found, value=value, assumed=assumed, low=low, high=high)


def _judged(blank: Judgement, claim: Claim, by: Quantity, level: Level, claims: int) -> Judgement:
    to_pass = level.shared(claim.check.looks)
    to_fail = to_pass.shared(claims)
    upper, lower = by.at(to_pass), by.at(to_fail)
    verdict: CheckVerdict = "undecided"
    if _proves(upper, claim, to_pass):
        verdict = "proven"
    elif _disproves(lower, claim, to_fail):
        verdict = "disproven"
    deciding = lower if verdict == "disproven" else upper
    remarks: Notes = ()
    if deciding.basis is None:
        verdict = "undecided"
    elif upper.about in _NOT_SHIPPED:
        verdict, remarks = "undecided", (Why.FOLD_FITS_ARE_NO_PROOF,)
    elif (small := _small(by, deciding)) and (
        verdict == "undecided" or deciding.basis != "guaranteed"
    ):
        verdict, remarks = "undecided", (small,)
    elif verdict == "undecided":
        remarks = distinct(Why.NO_LOWER_LIMIT if by.losses is None else _margin_advice(claim))
    elif not (is_proof(deciding.basis) or claim.check.allow_textbook):
        verdict, remarks = "undecided", (Why.TEXTBOOK_IS_NO_PROOF,)
    elif verdict == "proven":
        remarks = distinct(_if_picked(claim, by, level), flattery(claim.evaluation.dataset))
    return structs.replace(
        blank,
        paired=by.paired,
        verdict=verdict,
        value=_number(upper.value),
        low=_number(lower.low),
        high=_number(upper.high),
        p=upper.p,
        method=upper.method,
        basis=deciding.basis,
        about=upper.about,
        note=distinct(*deciding.notes, *remarks),
    )


def _small(by: Quantity, found: OneSided) -> Reason | None:
    """Whether the level, here or in the baseline, is too small for anything but a theorem."""
    said = (each for each in found.notes if isinstance(each, reasons.SmallLevel))
    return next(said, too_small(by.losses) if by.losses else None)


def _proves(found: OneSided, claim: Claim, level: Level) -> bool:
    if found.p is not None:
        return found.value < 0 and found.p <= level.delta
    return found.high < 0 if claim.limit == 0 else found.high <= claim.limit


def _disproves(found: OneSided, claim: Claim, level: Level) -> bool:
    if found.p is not None:
        return found.value > 0 and found.p <= level.delta
    return found.low > claim.limit


def _if_picked(claim: Claim, by: Quantity, level: Level) -> Reason | None:
    """Only the user knows whether a filter names the winner of these very results."""
    as_winner = level.shared(claim.tried)
    if claim.check.looks >= claim.tried or _proves(by.at(as_winner), claim, as_winner):
        return None
    return reasons.IfChosenBefore(claim.classifier, claim.tried)


def _margin_advice(claim: Claim) -> Reason | None:
    return Why.NO_MARGIN if claim.limit == 0 and claim.requirement != "better_than" else None


def _number(value: float) -> float | None:
    return None if isnan(value) else value
