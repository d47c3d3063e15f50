"""Refusing an option's value with a message that says what it should be."""

from collections.abc import Hashable
from numbers import Integral, Real
from typing import get_args

from classical.errors import InputError


def require_choice(option: str, value: object, choices: object) -> None:
    """Refuse a value that is not among a `Literal` type's choices."""
    if value not in get_args(choices):
        listed = ", ".join(map(str, get_args(choices)))
        raise InputError(f"`{option}=` must be one of {listed}, not {value!r}")


def require_count(option: str, value: object, *, least: int = 1) -> None:
    """Refuse anything but a whole number of at least this size."""
    if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
        raise InputError(f"`{option}=` must be a whole number, at least {least}, not {value!r}")


def require_fraction(option: str, value: object) -> None:
    """Refuse anything but a number above 0 and below 1."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise InputError(f"`{option}=` must lie between 0 and 1, not {value!r}")


def require_bool(option: str, value: object) -> None:
    """Refuse anything but a Boolean, 0, 1 or None. The text "false" would count as true."""
    if not isinstance(value, Hashable) or value not in {False, True, None}:
        raise InputError(f"`{option}=` must be True or False, not {value!r}")
