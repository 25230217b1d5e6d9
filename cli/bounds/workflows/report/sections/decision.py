"""The recommendation in a few sentences, and the tables behind it."""

from bounds.inference.findings.gathered import DatasetFindings
from bounds.inference.findings.recommendation import Recommendation
from bounds.inference.reasons import NotJudged
from bounds.metrics.error import Error
from bounds.metrics.false_alarm_rate import FalseAlarmRate
from bounds.metrics.miss_rate import MissRate
from bounds.metrics.table import METRICS
from bounds.render.document import Block, Heading, Paragraph, TextColumn, TextTable
from bounds.render.reasons import worded
from bounds.render.wording import amount, gap, level, listed, sentences, span
from bounds.stats.basis import weakest
from bounds.store.records import RULE
from bounds.workflows.report.sections import classes

_RARE = 0.1  # the share of the rows outside the majority


def opening(found: DatasetFindings) -> list[Block]:
    """What to deploy, how good it is, what it is tied with, and whether it beats guessing."""
    advice = found.recommendation
    verdict = f"Use {advice.classifier}." if advice.classifier else "No recommendation."
    lead = sentences(verdict, _requirement(found), worded(advice.reason))
    blocks: list[Block] = [Paragraph(lead, "lead")]
    if advice.best is None:
        return blocks
    itself = sentences(_quality(found), _mistakes(found), _guessing(found), _rare_class(found))
    others = sentences(_rivals(advice), _limits(advice), _checks(found))
    confidence = level(found.options.confidence)
    grounds = f"By {advice.estimator}, each at {confidence} confidence ({advice.basis})."
    return [
        *blocks,
        *(Paragraph(text) for text in (itself, others) if text),
        Paragraph(sentences(grounds, worded(advice.note), _first_rule(found)), "note"),
    ]


def details(found: DatasetFindings, hard_rows: bool, every_metric: bool) -> list[Block]:
    """Errors by class, sizes, and the rows that most classifiers get wrong."""
    return [
        *classes.blocks(found, every_metric),
        *_sizes(found),
        *classes.hard_rows(found, hard_rows),
    ]


def _requirement(found: DatasetFindings) -> str | None:
    """What its threshold keeps, which already allows for the choice."""
    name = found.recommendation.classifier
    if name is None or not found.thresholds:
        return None
    own = [each for each in found.thresholds if each.classifier == name]
    if not own:
        return "No threshold keeps it to a limit; to require one, add it to `checks`."
    limits = [f"{METRICS[each.metric].title} is at most {amount(each.upper)}" for each in own]
    basis = weakest(*(each.basis for each in own))
    text = f"true {' and its '.join(limits)} ({basis})"
    seen = [
        f"{METRICS[each.metric].title} of {amount(doubt.observed)}"
        for each in own
        if (doubt := each.contradicted)
    ]
    if not seen:
        return f"Its {text}."
    return (
        f"Going by the training rows its {text}, but the test file shows a {' and a '.join(seen)}: "
        "do not rely on that bound."
    )


def _quality(found: DatasetFindings) -> str:
    advice = found.recommendation
    metric = str(advice.metric)
    whose = "Its" if advice.classifier else f"The best estimate is {advice.best}'s: its"
    several = len(found.experiment.manifest.classifiers) > 1
    interval = span(advice.low, advice.high, metric) + (", allowing for the choice" * several)
    return f"{whose} {METRICS[metric].title} is {amount(advice.value, metric)} ({interval})."


def _mistakes(found: DatasetFindings) -> str | None:
    """Estimates only: the intervals of the table do not allow for the choice."""
    rates = {
        each.metric: amount(each.value)
        for each in found.metrics
        if each.classifier == found.recommendation.classifier and each.value is not None
    }
    if found.facts is None or not {MissRate.name, FalseAlarmRate.name} <= rates.keys():
        return None
    positive, told = f"'{found.facts.positive}'", found.recommendation.metric
    missed = f"missed {rates[MissRate.name]} of the {positive} rows"
    alarms = f"raised a false alarm on {rates[FalseAlarmRate.name]} of the"
    if told == MissRate.name:
        return f"It {alarms} rows that are not {positive}."
    return f"It {missed}." if told == FalseAlarmRate.name else f"It {missed} and {alarms} others."


def _rivals(advice: Recommendation) -> str | None:
    if advice.worse_by_at_most is None:
        return f"{listed(advice.tied)} cannot be told from {advice.best}." if advice.tied else None
    judged = " that was judged" * any(isinstance(each, NotJudged) for each in advice.note)
    if advice.beats_all:
        return f"It is shown to beat every other classifier{judged}."
    if advice.worse_by_at_most == 0:
        return (
            f"One-sided limits show it to be no worse than any other classifier{judged}. The "
            "two-sided tests below ask more, and do not show it to beat them all."
        )
    best = f"{'It' if advice.classifier == advice.best else advice.best} has the best estimate"
    behind = gap(advice.worse_by_at_most, str(advice.metric))
    behind += " per row" * ("costs" in METRICS[str(advice.metric)].needs)
    if advice.tied:
        best += f", but {listed(advice.tied)} may be as good"
    return (
        f"{best}. If another is truly better than {advice.classifier}, it is by at most {behind}."
    )


def _guessing(found: DatasetFindings) -> str | None:
    advice = found.recommendation
    if advice.guess is None:
        return None
    metric = str(advice.guess_metric)
    value = amount(advice.guess_value, metric)
    of_a_part = (
        METRICS[metric] is Error and found.facts and value != amount(found.facts.majority_error)
    )
    where = " on the tested rows" if of_a_part else ""
    guess = f"'{advice.guess}' ({METRICS[metric].title} {value}{where})"
    if not advice.beat_guessing:
        return f"That is not shown to be better than always guessing {guess}."
    if advice.classifier is None:
        return f"Shown to beat always guessing {guess}: {listed(advice.beat_guessing)}."
    if sum(each.classifier == advice.classifier for each in found.thresholds) > 1:
        wrong = METRICS[str(advice.metric)]
        counted = f"Its referrals count as wrong in that {wrong.title}. " * (
            wrong.counts_referrals and wrong.counts_mistakes
        )
        return f"{counted}With referrals taken as positive, it beats always guessing {guess}."
    return f"It beats always guessing {guess}."


def _rare_class(found: DatasetFindings) -> str | None:
    """Plain error favours a classifier that ignores a rare class."""
    if METRICS[str(found.recommendation.metric)].aspect != "error" or found.facts is None:
        return None
    if not 0 < (found.facts.majority_error or 0) < _RARE:
        return None
    return "Plain error makes little of a rare class: consider `metric: balanced_error` or `cost`."


def _limits(advice: Recommendation) -> str | None:
    return f"Over the limits: {listed(advice.over_limits)}." if advice.over_limits else None


def _checks(found: DatasetFindings) -> str | None:
    advice, count = found.recommendation, found.checked.candidates
    if count < 2 and len(found.experiment.manifest.classifiers) < 2:
        return None  # the verdicts above say it all
    failing = f"Proven to fail a check: {listed(advice.fails_checks)}." * bool(advice.fails_checks)
    if advice.classifier in (None, *advice.fails_checks) or not count:
        return failing
    own = [each.verdict for each in found.checks if each.classifier == advice.classifier]
    choice = f", allowing for the choice among {count}" * (count > 1)
    if advice.classifier in advice.passes_checks:
        return sentences(failing, f"{advice.classifier} passes the checks{choice}.")
    if not own:
        return sentences(failing, f"No check names {advice.classifier}.")
    choice *= set(own) == {"proven"}
    return sentences(failing, f"{advice.classifier} is not proven to pass the checks{choice}.")


def _first_rule(found: DatasetFindings) -> str | None:
    manifest = found.experiment.manifest
    if manifest.rule >= RULE or not manifest.config or len(manifest.classifiers) < 2:
        return None
    return "This folder keeps the rule of the release that made it, until it is run again."


def _sizes(found: DatasetFindings) -> list[Block]:
    if not found.costs:
        return []
    advice = found.recommendation
    remarks = {
        **dict.fromkeys(advice.within_tolerance, "within the tolerance"),
        str(advice.best): "best estimate",
        **dict.fromkeys(advice.over_limits, "over the limits"),
        **dict.fromkeys(advice.fails_checks, "fails a check"),
        advice.classifier or "": "recommended",
    }
    titles = ("bytes", "operations", "Python ms")
    columns = [
        TextColumn("classifier"),
        *(TextColumn(each, numeric=True) for each in titles),
        TextColumn(""),
    ]
    rows = [
        [
            each.classifier,
            *("unknown" if n is None else f"{n:,}" for n in (each.bytes, each.operations)),
            f"{each.latency_ms:.3f}",
            remarks.get(each.classifier, ""),
        ]
        for each in sorted(found.costs, key=lambda each: (each.bytes is None, each.bytes))
    ]
    note = Paragraph(
        "For one row. The time is mostly Python's; a device goes by operations.", "note"
    )
    return [Heading("Size and speed, fitted on all rows"), TextTable(columns, rows), note]
