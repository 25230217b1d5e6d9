"""`bounds interval`."""

import click

from bounds.commands.options import example, summary_format_option


@click.command("interval", epilog=example("bounds interval 38 100 --confidence 0.9"))
@click.argument("errors", type=click.IntRange(0))
@click.argument("rows", metavar="N", type=click.IntRange(1, 10**12))
@click.option("--confidence", type=float, default=0.95, show_default=True, help="The level.")
@click.option("--method", metavar="NAME", help="Only this method.")
@summary_format_option
def command(errors: int, rows: int, confidence: float, method: str | None, format: str) -> None:
    """Compare the binomial intervals for ERRORS in N test rows."""
    from bounds.render.console import show
    from bounds.render.json_format import FORMAT, as_json
    from bounds.workflows.interval import blocks, intervals

    found = intervals(errors, rows, confidence, method)
    if format == "json":
        head = {"format": FORMAT, "confidence": confidence, "errors": errors, "n": rows}
        click.echo(as_json(head | {"error": errors / rows, "intervals": found}), nl=False)
    else:
        show(blocks(errors, rows, confidence, found))
