"""Whatever a file holds, reading it gives rows or a message."""

import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st

from gatelab.engine.data.series import read_series
from gatelab.engine.data.source import Source
from gatelab.engine.data.texts import read_labelled, read_lines, read_pairs
from gatelab.engine.messages import GatelabError

from .tables import ROWS, TEXTS, delimited, xlsx

READERS = st.sampled_from([read_labelled, read_pairs, read_lines, read_series])
PIECES = [
    *',,;\t\t"\n\n\n .-',
    "1",
    "2",
    "1,193",
    "0.5",
    "2024-01-02",
    "3/4/24",
    "text",
    "date",
    "NA",
]
PIECES += ["good film", "한글", "1e999", "²", "Total", "May", "9" * 30]


@settings(max_examples=600)
@given(
    READERS,
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary(),
    st.sampled_from([None, None, None, "1", "1,2", "2,1", "text", ",", '"', " "]),
)
def test_any_file_gives_rows_or_a_message(read, content, columns):
    with contextlib.suppress(GatelabError):
        assert read(Source("a.csv", content), columns).account.preview


@settings(max_examples=300)
@given(READERS, st.lists(st.tuples(*[st.sampled_from(PIECES)] * 2), max_size=8))
def test_any_cells_give_rows_or_a_message(read, rows):
    with contextlib.suppress(GatelabError):
        assert read(delimited(rows)).account.preview


@given(st.integers(4, 4000), st.binary(max_size=20), st.booleans())
def test_a_damaged_workbook_gives_rows_or_a_message(place, noise, cut):
    whole = xlsx(ROWS).content
    content = whole[:place] + noise + (b"" if cut else whole[place + len(noise) :])
    with contextlib.suppress(GatelabError):
        assert read_labelled(Source("a.xlsx", content)).texts == TEXTS
