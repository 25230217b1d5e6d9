"""The verdicts on checks in words, for `bounds check`, a report and an export alike."""

from collections import Counter
from collections.abc import Sequence

from bounds.inference.findings.checks.judgement import CheckVerdict, Gate, Judgement
from bounds.inference.findings.checks.rows_needed import POWER
from bounds.inference.findings.thresholds import THRESHOLD_METHODS
from bounds.metrics.table import METRICS
from bounds.render.document import Paragraph
from bounds.render.reasons import ABOUT, worded
from bounds.render.wording import amount, counted, level

_WORDS: dict[CheckVerdict, str] = {
    "proven": "PASS",
    "disproven": "FAIL",
    "undecided": "UNDECIDED",
    "run_failed": "ERROR",
}


def lines(gate: Gate) -> list[Paragraph]:
    """One line for each check, never wrapped, so that grep finds all of it."""
    experiments = len({each.experiment for each in gate.judgements})
    width = max(len(_WORDS[each.verdict]) for each in gate.judgements)
    texts = [
        f"{_WORDS[each.verdict]:{width}} {_where(each, experiments > 1)}: {each.classifier} "
        f"{requirement(each)}: {evidence(each)}"
        for each in gate.judgements
    ]
    return [Paragraph(text, "line") for text in texts]


def sentence(each: Judgement) -> str:
    """The same within a report of its data set."""
    return f"{_WORDS[each.verdict]} {each.classifier} {requirement(each)}: {evidence(each)}"


def counts(judgements: Sequence[Judgement]) -> str:
    """Of each verdict."""
    tally = Counter(each.verdict for each in judgements)
    return ", ".join(f"{tally[v]} {v.replace('_', ' ')}" for v in _WORDS if v in tally)


def summary(gate: Gate) -> str:
    """The counts, and the level at which they hold."""
    looks = max(each.looks for each in gate.judgements)
    paid = f", over {looks} looks" if looks > 1 else ""
    return f"{counts(gate.judgements)}; one-sided at {level(gate.confidence)}{paid}."


def _where(each: Judgement, several_experiments: bool) -> str:
    return f"{each.experiment}/{each.dataset}" if several_experiments else each.dataset


def requirement(each: Judgement) -> str:
    metric = METRICS[each.metric]
    limit = level(each.limit) if metric.is_rate else f"{each.limit:g}"
    of = "" if each.positive is None else f" for class {each.positive}"
    of += "" if each.column is None else f" where {each.column}={each.level}"
    if each.against is None:
        return f"{metric.title} {'>=' if metric.higher_is_better else '<='} {limit}{of}"
    if each.check == "better_than":
        return f"better than {each.against}{of}"
    rival = f"the baseline's {each.against}" if each.check == "baseline" else each.against
    margin = f" {'-' if metric.higher_is_better else '+'} {limit}" if each.limit else ""
    return f"no worse than {rival}{margin}{of}"


def evidence(each: Judgement) -> str:
    if each.basis is None:
        return worded(each.note)
    source = "by its threshold" if each.method in THRESHOLD_METHODS else each.estimator
    grounds = [source, each.basis, *(["unpaired"] if each.paired is False else [])]
    if each.about not in ("all_rows", None):
        grounds.append(f"about {ABOUT[each.about]}")
    said = f"{_by_source(each)} ({', '.join(grounds)})."
    return " ".join(filter(None, [said, _rows_needed(each), worded(each.note)]))


def _by_source(each: Judgement) -> str:
    """A threshold's bound does not come from the rows on which the rate was observed."""
    numbers = _numbers(each)
    if each.method not in THRESHOLD_METHODS:
        return ", ".join(numbers.values())
    bound = numbers.pop("at least" if METRICS[each.metric].higher_is_better else "at most", None)
    tested = numbers and f"{', '.join(numbers.values())} on held-out rows ({each.estimator})"
    return "; ".join(filter(None, [tested or None, bound and f"{bound} from the training rows"]))


def _edge(each: Judgement) -> float:
    """The limit as a value like the others. A margin lies on the worse side of no difference."""
    return each.limit if each.against is None else METRICS[each.metric].from_loss_gap(each.limit)


def _numbers(each: Judgement) -> dict[str, str]:
    def shown(value: float) -> str:
        text = amount(value, each.metric, signed=each.against is not None)
        if value != _edge(each) and text.lstrip("+") == amount(_edge(each), each.metric):
            return f"{value:.6g}" if not METRICS[each.metric].is_rate else f"{100 * value:.5g}%"
        return text

    name = "observed" if each.against is None else f"{METRICS[each.metric].title} differs by"
    hides_low, hides_high = "proven", "disproven"
    if METRICS[each.metric].higher_is_better:
        hides_low, hides_high = hides_high, hides_low
    parts = {
        name: each.value,
        "at least": None if each.verdict == hides_low else each.low,
        "at most": None if each.verdict == hides_high else each.high,
    }
    numbers = {word: f"{word} {shown(at)}" for word, at in parts.items() if at is not None}
    return numbers if each.p is None else numbers | {"p": f"p = {each.p:.2g}"}


def _rows_needed(each: Judgement) -> str | None:
    if each.rows_needed is None or each.assumed is None:
        return None
    end = "pass" if METRICS[each.metric].from_loss_gap(each.assumed - _edge(each)) < 0 else "fail"
    truth = amount(each.assumed, each.metric, signed=each.against is not None)
    premise = "the estimate is right" if each.assumed == each.value else f"the truth is {truth}"
    size = counted(each.rows_needed, "row")
    if each.groups_needed is not None:
        size = f"{counted(each.groups_needed, 'group')} ({size})"
    size += "" if each.column is None else " of this level"
    return (
        f"A fresh test set of about {size} would settle it "
        f"({POWER:.0%} likely to {end}, if {premise})."
    )
