"""The verdicts of `bounds check` as JUnit XML."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, count
from xml.etree import ElementTree

from bounds.inference.findings.checks.judgement import Gate, Judgement
from bounds.metrics.table import METRICS
from bounds.render.printable import printable
from bounds.render.verdicts import evidence, requirement
from bounds.render.wording import counted


def render(gate: Gate) -> str:
    """Undecided is a failure, not a skip: CI servers show skipped tests as green."""
    counts = Counter(each.verdict for each in gate.judgements)
    totals = {
        "name": "bounds check",
        "tests": str(len(gate.judgements)),
        "failures": str(counts["disproven"] + counts["undecided"]),
        "errors": str(counts["run_failed"]),
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals)
    for each, (group, name) in zip(gate.judgements, _names(gate.judgements), strict=True):
        case = ElementTree.SubElement(suite, "testcase", classname=group, name=name)
        said = _xml(evidence(each))
        if each.verdict == "proven":
            ElementTree.SubElement(case, "system-out").text = said
        else:
            tag = "error" if each.verdict == "run_failed" else "failure"
            ElementTree.SubElement(case, tag, type=each.verdict, message=said).text = said
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _names(judgements: Sequence[Judgement]) -> list[tuple[str, str]]:
    """The class and name of each test case. CI servers merge namesakes, and may hide a failure."""
    names = [
        (
            _xml(f"{e.experiment}.{e.dataset}"),
            _xml(f"{e.classifier} {requirement(e)} ({e.estimator})"),
        )
        for e in judgements
    ]
    looks, metrics = defaultdict(set), defaultdict(set)
    for name, each in zip(names, judgements, strict=True):
        looks[name].add(each.looks)
        metrics[name].add(each.metric)
    uses, taken = Counter(names), set(names)
    for place, (shared, each) in enumerate(zip(list(names), judgements, strict=True)):
        if uses[shared] > 1:
            group, stem = shared
            stem += f", {counted(each.looks, 'look')}" if len(looks[shared]) > 1 else ""
            stem += f", by {METRICS[each.metric].title}" if len(metrics[shared]) > 1 else ""
            tries = chain([stem], (f"{stem} #{number}" for number in count(1)))
            names[place] = next((group, name) for name in tries if (group, name) not in taken)
            taken.add(names[place])
    return names


def _xml(words: str) -> str:
    return printable(words).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")
