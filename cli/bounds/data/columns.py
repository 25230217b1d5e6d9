"""Finding a column by its name or position."""

import re
import unicodedata
from collections.abc import Sequence

from bounds.data.dataset import Column
from bounds.errors import DataError, suggest


def find_column(columns: Sequence[Column], ref: str | int) -> int:
    """The index of the feature with this name, or this position in the file.

    A negative position counts back from the last feature.
    """
    names = [column.name for column in columns]
    positions = [column.position for column in columns]
    return locate(ref, names, positions, "the data set", "features", noun="feature column")


def locate(
    ref: str | int,
    names: Sequence[str],
    positions: Sequence[int],
    origin: str,
    key: str | None,
    *,
    named: bool = True,
    noun: str = "column",
) -> int:
    """The index of the one column that `ref` can mean."""
    if isinstance(ref, str):
        found = matches(ref, names)
        if len(found) == 1:
            return found[0]
        if found:
            spellings = " and ".join(repr(names[index]) for index in found)
            raise DataError(f"{origin} has both {spellings}. Spell {ref!r} as one of them.", key)
        if not re.fullmatch(r"-?[0-9]{1,9}", ref):
            no_header = "It has no header: give a position, counted from 1."
            advice = suggest(ref, names) if named else no_header
            raise DataError(f"{origin} has no {noun} {ref!r}. {advice}", key)
        ref = int(ref)
    elif ref in positions and str(ref) in names and names[positions.index(ref)] != str(ref):
        raise DataError(
            f"In {origin}, {ref} may be a name or a position. Put it in quotes for the name, or "
            f"write {names[positions.index(ref)]!r} for the {noun} at that position.",
            key,
        )
    if ref in positions:
        return positions.index(ref)
    if -len(names) <= ref < 0:
        return len(names) + ref
    advice = f"Positions count from 1, and the last is {max(positions, default=0)}."
    if str(ref) in names:
        advice = f"To mean the column of that name, put it in quotes: '{ref}'."
    raise DataError(f"{origin} has no {noun} at position {ref}. {advice}", key)


def matches(name: str, names: Sequence[str]) -> list[int]:
    """The columns of exactly this name, or else those that differ in case or spacing alone."""
    if name in names:
        return [names.index(name)]
    wanted = fold(name)
    return [index for index, other in enumerate(names) if fold(other) == wanted]


def fold(name: str) -> str:
    """What stays of a name when letter case and the way its words are joined are set aside."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_]+|(?<=[^\W\d])-(?=[^\W\d])", "", plain)
