"""The pairwise tables: every pair, or with many classifiers each against the best."""

from collections.abc import Sequence

from bounds.analysis.comparisons import Comparison
from bounds.analysis.findings import DatasetFindings
from bounds.render.document import Block, Column, Heading, Paragraph, Table
from bounds.render.sections.parts import by_estimator, notes
from bounds.render.wording import amount, level, p_value, span

_MOST_PAIRS = 15  # of six classifiers
_SHORT_NAME = 11  # two of them, and a verdict that names one, fit 80 columns


def blocks(found: DatasetFindings, all_pairs: bool = False) -> list[Block]:
    blocks: list[Block] = []
    for estimator, pairs in by_estimator(found.comparisons).items():
        first, metric = pairs[0], pairs[0].metric.replace("_", " ")
        blocks.append(Heading(f"Differences in {metric} by {estimator}"))
        if first.method is None:
            blocks += notes([("", first.note)])
            continue
        blocks.append(Paragraph(_methods(first, found.options.margin), "note"))
        interval = f"{level(found.options.confidence)} interval"
        if all_pairs or len(pairs) <= _MOST_PAIRS:
            blocks.append(_every_pair(pairs, interval))
        else:
            best = _best(pairs)
            pairs = [pair for pair in pairs if best in (pair.a, pair.b)]
            blocks.append(_against(best, pairs, interval))
            blocks.append(
                Paragraph(f"Each minus the best, {best}. --all-pairs shows the rest.", "note")
            )
        blocks += notes([(f"{pair.a} - {pair.b}", pair.explanation) for pair in pairs])
        blocks += notes([("", first.note)])
    return blocks


def _methods(pair: Comparison, margin: float | None) -> str:
    text = f"Test: {pair.method} ({pair.basis}), Holm-adjusted over all pairs."
    if pair.interval_method is not None:
        text += f" Interval: {pair.interval_method} ({pair.interval_basis})."
    return text if margin is None else f"{text} Equivalent: within {amount(margin, pair.metric)}."


def _every_pair(pairs: Sequence[Comparison], interval: str) -> Table:
    named = all(max(len(pair.a), len(pair.b)) <= _SHORT_NAME for pair in pairs)
    rows = []
    for pair in pairs:
        a, b = (pair.a, pair.b) if named else ("a", "b")
        words = {"a_better": f"{a} better", "b_better": f"{b} better"}
        rows.append([pair.a, pair.b, *_numbers(pair, 1), _verdict(pair, words)])
    return Table([Column("a"), Column("b"), *_columns("a - b", interval)], rows)


def _against(best: str, pairs: Sequence[Comparison], interval: str) -> Table:
    rows = []
    for pair in sorted(pairs, key=lambda pair: abs(pair.difference or 0)):
        if pair.b == best:
            name, sign, words = pair.a, 1, {"a_better": "better", "b_better": "worse"}
        else:
            name, sign, words = pair.b, -1, {"a_better": "worse", "b_better": "better"}
        rows.append([name, *_numbers(pair, sign), _verdict(pair, words)])
    return Table([Column("classifier"), *_columns("gap", interval)], rows)


def _best(pairs: Sequence[Comparison]) -> str:
    """The first classifier that has no gap above 0 to another."""
    first = pairs[0].a
    gaps = {first: 0.0} | {pair.b: -(pair.difference or 0) for pair in pairs if pair.a == first}
    return min(gaps, key=lambda name: round(gaps[name], 12))


def _columns(difference: str, interval: str) -> list[Column]:
    return [
        *(Column(title, numeric=True) for title in (difference, interval, "p")),
        Column("verdict"),
    ]


def _numbers(pair: Comparison, sign: int) -> list[str]:
    difference, low, high = (
        None if value is None else sign * value for value in (pair.difference, pair.low, pair.high)
    )
    ends = (low, high) if sign > 0 else (high, low)
    return [
        amount(difference, pair.metric, signed=True),
        span(*ends, pair.metric, signed=True),
        p_value(pair.p_adjusted),
    ]


def _verdict(pair: Comparison, words: dict[str, str]) -> str:
    return words.get(pair.verdict, pair.verdict.replace("_", " "))
