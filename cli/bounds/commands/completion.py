"""`bounds completion`."""

import click

from bounds.commands.options import example


@click.command("completion", epilog=example('eval "$(bounds completion bash)"'))
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete commands."""
    from click.shell_completion import get_completion_class

    completion = get_completion_class(shell)
    assert completion is not None
    click.echo(completion(context.find_root().command, {}, "bounds", "_BOUNDS_COMPLETE").source())
