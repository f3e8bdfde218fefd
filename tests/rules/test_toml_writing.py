import tomllib

import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from teahouse.rules.parsing.toml_writing import write_array_table

AWKWARD = st.text('"\\\x00\t\n\r\x1b\x7f\u2028.=#[] a筒😀', max_size=6)
SCALARS = AWKWARD | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False)
VALUES = st.recursive(
    SCALARS | st.lists(SCALARS, max_size=3),
    lambda values: st.dictionaries(AWKWARD, values, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(AWKWARD, VALUES, max_size=4))
def test_any_table_reads_back_as_it_was(table):
    assert tomllib.loads(write_array_table("round", table)) == {"round": [table]}


def test_the_layout_is_that_of_tomli_w():
    table = {"odds": {"1-2": 2.5}, "name": "筒", "moves": ["a", "b"], "none": [], "options": {}}
    assert write_array_table("round", table) == tomli_w.dumps({"round": [table]})
