"""The settings that change what Analogical Modeling predicts."""

from dataclasses import dataclass
from typing import Literal

from classical.checks import require_bool, require_choice

Nulls = Literal["ignore", "value", "match", "mismatch"]
Engine = Literal["auto", "lattice", "branch", "diagram", "cube"]

DEFAULT_WORK_LIMIT = 20_000_000_000
"""Steps of exact counting allowed for one item. A step takes about a nanosecond."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How exemplars are compared with an item and counted.

    Every function that predicts takes these as keywords.

    Args:
        linear: Count an exemplar's occurrences in homogeneous supracontexts, not its pointers.
        nulls: How a null (a missing value) compares. "ignore" drops the variables that are null in
            the item, and a null in an exemplar mismatches. "value" makes null a value like any
            other. With "match" a null on either side always agrees, and with "mismatch" never.
        exclude_given: Leave out the item's twins: the exemplars that agree with it in every
            variable.

    Example:
        >>> print(Settings(linear=True))
        occurrences, nulls=ignore, given included
    """

    linear: bool = False
    nulls: Nulls = "ignore"
    exclude_given: bool = False

    def __post_init__(self) -> None:
        require_bool("linear", self.linear)
        require_bool("exclude_given", self.exclude_given)
        require_choice("nulls", self.nulls, Nulls)

    def __str__(self) -> str:
        counting = "occurrences" if self.linear else "pointers"
        given = "excluded" if self.exclude_given else "included"
        return f"{counting}, nulls={self.nulls}, given {given}"
