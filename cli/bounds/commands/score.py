"""`bounds score`."""

import shlex
from pathlib import Path
from typing import Any

import click

from bounds.commands import options


@click.command(
    "score",
    epilog=options.example(
        "bounds score predictions.csv --truth verdict --positive reject",
        "bounds report results/predictions",
    ),
)
@click.argument("predictions", type=options.FILE)
@click.option("--truth", required=True, metavar="COLUMN", help="The column of true labels.")
@click.option("--positive", metavar="LABEL", help="The class that is looked for.")
@click.option("--fold", metavar="COLUMN", help="The fold in which each row was held out.")
@click.option("--group", metavar="COLUMN", help="Equal cells mark related rows.")
@click.option(
    "--classifier",
    "classifiers",
    multiple=True,
    metavar="COLUMN",
    help="Judge only this column; may be repeated.",
)
@click.option("--drop", multiple=True, metavar="COLUMN", help="Ignore it; may be repeated.")
@click.option(
    "--threshold",
    type=float,
    help="Scores from here on are positive; by default 0.5 for probabilities, else 0.",
)
@click.option("--dataset", metavar="NAME", help="The data set's name; by default the file's.")
@click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="A key of a data set, such as header=true or metric=balanced_error.",
)
@click.option(
    "-o", "--output", type=options.FOLDER, help="The results folder; by default results/NAME."
)
@options.quiet_option
def command(predictions: Path, output: Path | None, **choices: Any) -> None:
    """Turn another tool's predictions into a results folder.

    PREDICTIONS has a row for each tested case, and a column of labels or of scores for each
    classifier. Without folds the rows count as a test set.
    """
    from bounds.render.console import show
    from bounds.render.document import Paragraph
    from bounds.workflows.score import Choices, score

    scored = score(predictions, Choices(**choices), output)
    if not options.is_quiet():
        warnings = [Paragraph(text, "warning") for text in scored.warnings]
        show([*warnings, Paragraph(scored.summary)], to_stderr=True)
        click.echo(f"Next: bounds report {shlex.quote(str(scored.folder))}", err=True)
