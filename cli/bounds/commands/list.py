"""`bounds list`."""

import click

from bounds.commands.options import example, summary_format_option


@click.command("list", epilog=example("bounds list families"))
@click.argument("topic", type=click.Choice(["families", "estimators", "methods"]), required=False)
@summary_format_option
def command(topic: str | None, format: str) -> None:
    """Show the families, estimators and methods."""
    from bounds.render.console import show
    from bounds.render.json_format import as_json
    from bounds.workflows.catalogue import blocks, catalogue

    listed = {name: entries for name, entries in catalogue().items() if topic in (None, name)}
    if format == "json":
        click.echo(as_json(listed), nl=False)
    else:
        show(blocks(listed))
