"""`bounds init`."""

import shlex
from pathlib import Path

import click

from bounds.commands import options


@click.command("init", epilog=options.example("bounds init welds.csv", "bounds run welds.yaml"))
@click.argument("data", type=options.FILE)
@click.option("--target", metavar="COLUMN", help="The label column; by default it is guessed.")
@click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="A key of the data set, such as header=true or positive=reject.",
)
@click.option("-o", "--output", type=options.FILE, help="The config; by default DATA's name, here.")
@options.quiet_option
def command(data: Path, target: str | None, overrides: tuple[str], output: Path | None) -> None:
    """Write a short config for a data file.

    It runs as it is. Its comments say what was guessed. No file is overwritten.
    """
    from bounds.render.console import show
    from bounds.render.document import Paragraph
    from bounds.workflows.init import init

    config, guesses = init(data, output, target, overrides)
    if not options.is_quiet():
        show([Paragraph(" ".join([f"Wrote {config}.", *guesses]))], to_stderr=True)
        click.echo(f"Next: bounds run {shlex.quote(str(config))}", err=True)
