"""The `bounds` command, and the table of its subcommands."""

from importlib import import_module
from typing import Any

import click

from bounds import __version__
from bounds.commands.exits import exits
from bounds.commands.options import example, quiet_option

# Each is a module of this package that defines `command`; help lists them in this order.
COMMANDS = (
    "init",
    "inspect",
    "run",
    "report",
    "check",
    "plot",
    "predict",
    "export",
    "verify",
    "score",
    "curve",
    "calibrate",
    "plan",
    "interval",
    "list",
    "schema",
    "completion",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"bounds.commands.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with exits():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with exits():
            return super().invoke(ctx)


@click.group(
    "bounds",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=example("bounds init welds.csv", "bounds run welds.yaml", "bounds report results/"),
)
@click.version_option(__version__, message="%(prog)s %(version)s")
@quiet_option
def main() -> None:
    """Pick a classifier from little data, with a 95% that is really 95%."""
