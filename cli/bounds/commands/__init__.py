"""The command line. A command's module imports the library only when it runs, so help is quick."""

from bounds.commands.group import main

__all__ = ["main"]
