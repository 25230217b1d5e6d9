"""Each classifier by every metric as a paper names it: sensitivity, not the miss rate."""

from msgspec import structs

from bounds.inference.findings.gathered import DatasetFindings
from bounds.inference.findings.metrics import MetricValue, metric_values
from bounds.inference.findings.subgroups import SubgroupValue
from bounds.inference.losses import Losses
from bounds.metrics.error import Error
from bounds.metrics.table import METRICS, metric_for
from bounds.store.experiment import Evaluation

# Metrics by classifiers.
ByMetric = dict[str, dict[str, MetricValue]]


def performance(found: DatasetFindings, evaluation: Evaluation) -> ByMetric:
    """The deciding metric comes first. One that has no interval at all is left out."""
    known: ByMetric = {}
    for each in found.metrics:
        known.setdefault(each.metric, {})[each.classifier] = each
    shown = {e.classifier for e in found.estimates if e.estimator == evaluation.estimator.name}
    losses, table = Losses.of(evaluation), ByMetric()
    leading = found.recommendation.metric or Error.name
    for name in (leading, Error.name, *known):
        if any(_plain(each) == _plain(name) for each in table):
            continue
        word = name if name == leading else _word_for(name, known)
        metric = metric_for(found.entry.stakes, word)
        rows = known.get(word) or {
            each.classifier: each
            for each in metric_values(evaluation, losses, found.options, metric)
            if each.classifier in shown
        }
        if any(each.low is not None for each in rows.values()):
            table[word] = rows
    # A referred row is neither found nor missed, and then the word does not tell all.
    hidden = [(_plain(word), rows) for word, rows in table.items() if _plain(word) in known]
    return table | {name: known[name] for name, rows in hidden if _differ(known[name], rows)}


def _differ(plain: dict[str, MetricValue], worded: dict[str, MetricValue]) -> bool:
    def loss(it: MetricValue) -> float:
        kind = METRICS[it.metric]
        return kind.from_loss_gap((kind.best if it.value is None else it.value) - kind.best)

    return any(abs(loss(each) - loss(worded[name])) > 1e-9 for name, each in plain.items())


def in_other_words(found: SubgroupValue, word: str) -> SubgroupValue:
    """By a word for its metric, which may count the other way."""
    kind = METRICS[word]
    if kind.higher_is_better == METRICS[found.metric].higher_is_better:
        return structs.replace(found, metric=word)
    ends = (found.value, found.high, found.low)
    value, low, high = (None if each is None else kind.from_loss(each) for each in ends)
    return structs.replace(found, metric=word, value=value, low=low, high=high)


def _plain(name: str) -> str:
    return METRICS[name].our_name()


def _word_for(name: str, asked: ByMetric) -> str:
    """The word that was asked for, or else the first that counts successes for its mistakes."""
    words = [word for word, kind in METRICS.items() if kind.word_for == name]
    turned = [word for word in words if not METRICS[name].higher_is_better]
    return next(iter([word for word in words if word in asked] + turned), name)
