"""A table written in any dialect reads back as the values that were written."""

import gzip

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

WORDS = ["red", "dark blue", "a,b", "x;y", 'say "hi"', "it's", "café", "A11", "=1+1"]
LABELS = ["yes", "no", "None", "NA", "très bien", "[bold]x[/]"]


@st.composite
def tables(draw):
    size = draw(st.integers(6, 14))
    number = st.integers(-(10**9), 10**9).map(lambda cents: cents / 100)
    numbers = st.lists(st.none() | number, min_size=size - 3, max_size=size - 3)
    words = st.lists(st.sampled_from(WORDS), min_size=size, max_size=size)
    columns = [[0.25, -7.5, 1234.5, *draw(numbers)] for _ in range(draw(st.integers(1, 3)))]
    columns += draw(st.lists(words, max_size=2))
    classes = draw(st.lists(st.sampled_from(LABELS), min_size=2, max_size=3, unique=True))
    return draw(st.permutations(columns)), [classes[row % len(classes)] for row in range(size)]


dialects = st.fixed_dictionaries(
    {
        "separator": st.sampled_from([",", ";", "\t", "|", " ", "   ", ", ", " ; "]),
        "marks": st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", "\xa0")]),
        "quote": st.sampled_from("\"'"),
        "quote_all": st.booleans(),
        "missing": st.sampled_from(["", "?", "NA", "n/a"]),
        "end": st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
        "extras": st.sets(
            st.sampled_from(["header", "title", "index", "gap", "trailing", "totals", "gzip"])
        ),
    }
)


def spell(value, dialect):
    if isinstance(value, float):
        decimal, thousands = dialect["marks"]
        value = f"{value:,.2f}".translate({ord("."): decimal, ord(","): thousands})
    text = dialect["missing"] if value is None else value
    quote, separator = dialect["quote"], dialect["separator"].strip(" ") or " "
    needed = separator in text or "'" in text or '"' in text or (not text and separator == " ")
    if needed or dialect["quote_all"]:
        return quote + text.replace(quote, quote * 2) + quote
    return text


def write(columns, labels, dialect):
    extras = dialect["extras"]
    rows = [list(row) for row in zip(*columns, labels, strict=True)]
    if "totals" in extras:
        sums = [sum(filter(None, c)) if isinstance(c[0], float) else "" for c in columns]
        rows.append([*sums, "Total"])
    if "header" in extras:
        rows.insert(0, [*(f"size {i}" for i in range(len(columns))), "verdict"])
        if "index" in extras:
            names = ["", *map(str, range(len(labels))), ""]
            rows = [[name, *row] for name, row in zip(names, rows, strict=False)]
    if "trailing" in extras:
        rows = [[*row, ""] for row in rows]
    lines = [dialect["separator"].join(spell(cell, dialect) for cell in row) for row in rows]
    if "gap" in extras:
        lines.insert(3, "")
    if {"title", "header"} <= extras:
        lines[:0] = ["Inspections", ""]
    content = dialect["end"].join(lines).encode(dialect["encoding"])
    return gzip.compress(content) if "gzip" in extras else content


@settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(tables(), dialects)
def test_tables_round_trip_through_every_dialect(load_file, table, dialect):
    columns, labels = table
    data = load_file(write(columns, labels, dialect))
    assert [data.classes[code] for code in data.y] == labels
    for column, cells, written in zip(data.columns, data.x.T, columns, strict=True):
        if column.categories is None:
            np.testing.assert_array_equal(cells, np.array(written, dtype=float))
        else:
            assert [column.categories[int(code)] for code in cells] == written
    plain = {"separator": ",", "marks": (".", ""), "quote": '"', "quote_all": True, "missing": ""}
    plain |= {"end": "\n", "encoding": "utf-8", "extras": {"header"}}
    assert data.fingerprint == load_file(write(columns, labels, plain)).fingerprint
