"""Exit codes, and the one place where an exception becomes a message and a code."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

import click

from bounds.errors import BoundsError
from bounds.render.wording import printable


class Exit(IntEnum):
    DONE = 0
    DISPROVEN = 1
    MISTAKE = 2
    RUNS_FAILED = 3
    UNDECIDED = 4
    BUG = 70
    INTERRUPTED = 130


@contextmanager
def exits() -> Iterator[None]:
    """No mistake shows a traceback, and no crash exits 1, which scripts read as a verdict."""
    try:
        yield
        sys.stdout.flush()
    except (click.ClickException, click.exceptions.Exit):
        raise
    except (KeyboardInterrupt, click.Abort):
        _leave(Exit.INTERRUPTED, "Interrupted. Whatever was finished is stored.")
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. The shell's code for that is 141.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit(141) from None
    except BoundsError as error:
        _leave(Exit.MISTAKE, f"Error: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _leave(Exit.MISTAKE, f"Error: {where}{error.strerror or error}.")
    except MemoryError:
        _leave(Exit.MISTAKE, "Error: Out of memory. Use fewer rows, splits or --jobs.")
    except Exception:
        _leave(Exit.BUG, f"{traceback.format_exc()}This is a bug in bounds. Please report it.")


def _leave(code: Exit, message: str) -> None:
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)
    raise click.exceptions.Exit(code)
