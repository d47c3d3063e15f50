"""Random small data sets, dense enough to hold twins, nulls and mixed subcontexts."""

from typing import get_args

from hypothesis import strategies as st

from classical import Dataset
from classical.settings import Nulls

VALUES = st.sampled_from(["a", "a", "a", "b", "b", "c", None])

settings_options = st.fixed_dictionaries(
    {
        "linear": st.booleans(),
        "nulls": st.sampled_from(get_args(Nulls)),
        "exclude_given": st.booleans(),
    }
)


@st.composite
def raw_cases(draw, max_variables=6, max_rows=12, weights=(1, 1, 1, 0, 2, 5)):
    """Rows, their outcomes, their weights, and an item."""
    width = draw(st.integers(1, max_variables))
    contexts = st.lists(VALUES, min_size=width, max_size=width)
    exemplars = st.tuples(contexts, st.sampled_from("xxyz"), st.sampled_from(weights))
    columns = zip(*draw(st.lists(exemplars, min_size=1, max_size=max_rows)), strict=True)
    return *map(list, columns), draw(contexts)


def cases(**limits):
    """A data set and an item."""
    return raw_cases(**limits).map(
        lambda case: (Dataset.from_rows(case[0], case[1], weights=case[2]), case[3])
    )
