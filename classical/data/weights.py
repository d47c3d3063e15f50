"""Weights, from decimal text to whole numbers with nothing rounded."""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.data.columns import Column
from classical.data.limits import MAX_WEIGHT_BITS
from classical.data.values import cell_text, quote
from classical.errors import AMError, InputError, LimitError

_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?(\d+))?")
_RATIO = re.compile(r"(-?\d+)/([1-9]\d*)")
_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3})*(?!\1)([.,]\d+)?")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_LONGEST = 400
_TOO_LARGE = (
    f"needs more than the limit of {MAX_WEIGHT_BITS} bits once all weights are scaled to whole "
    "numbers: round the weights"
)


def whole_weights(
    column: Column, place: Callable[[int], str], decimal: str | None = None
) -> tuple[NDArray[Any], int]:
    """Each row's weight times a scale that makes all whole, and that scale."""
    mark = decimal or _decimal_mark([text for text in column.texts if text])
    numerators, denominators = [], []
    for text in column.texts:
        try:
            numerator, denominator = _ratio(text, mark)
        except AMError as error:
            weight = f"the weight {quote(text)}" if text else "the weight"
            raise type(error)(f"{place(column.first_row(text))}: {weight} {error}") from None
        numerators.append(numerator)
        denominators.append(denominator)
    scale = 1
    for denominator in dict.fromkeys(denominators):
        scale = math.lcm(scale, denominator)
        if scale >> MAX_WEIGHT_BITS:
            row = column.first_row(column.texts[denominators.index(denominator)])
            raise LimitError(f"{place(row)}: the weight {_TOO_LARGE}")
    whole = [n * (scale // d) for n, d in zip(numerators, denominators, strict=True)]
    if (common := math.gcd(scale, *whole)) > 1:
        whole, scale = [weight // common for weight in whole], scale // common
    if max(whole, default=0) >> MAX_WEIGHT_BITS:
        row = column.first_row(column.texts[whole.index(max(whole))])
        raise LimitError(f"{place(row)}: the weight {_TOO_LARGE}")
    counts = np.bincount(column.codes, minlength=len(whole)).tolist()
    total = sum(map(operator.mul, whole, counts, strict=True))
    return np.array(whole, np.int64 if total < 2**63 else object).take(column.codes), scale


def weight_bound(option: str, bound: Any) -> Fraction:
    """The exact value of a bound on weights."""
    text = cell_text(bound) or ""
    try:
        return Fraction(*_ratio(text, _decimal_mark([text])))
    except AMError as error:
        raise type(error)(f"{option} {quote(text)} {error}") from None


def signed_numbers(texts: list[str], decimal: str | None = None) -> list[float]:
    """A column's texts as numbers, with their marks read as in weights. Any other text is NaN."""
    spelled = [text for text in texts if any(_NUMBER.fullmatch(_with_point(text, m)) for m in ".,")]
    mark = decimal or _decimal_mark(spelled)
    try:
        plain = {text: _with_point(text, mark) for text in spelled}
    except InputError as error:
        raise InputError(f"{quote(next(filter(_EITHER_WAY.fullmatch, spelled)))} {error}") from None
    numbers = {text: float(number) for text, number in plain.items() if _NUMBER.fullmatch(number)}
    return [n if math.isfinite(n := numbers.get(text, math.nan)) else math.nan for text in texts]


def _decimal_mark(texts: list[str]) -> str | None:
    """The decimal mark that a column's numbers show, or None if they leave it open (1.300)."""
    together = "\n".join(texts)
    if "," not in together:
        pointed = [text for text in texts if "." in text] if "." in together else []
        doubtful = (type(text) is str and _EITHER_WAY.fullmatch(text) for text in pointed)
        if re.search(r"\.\d{3}\.\d{3}", together):
            return ","
        return None if pointed and all(doubtful) and any(map(str.isdigit, texts)) else "."
    marks = set()
    for text in texts:
        last = max(".,", key=text.rfind)
        if last in text and not _EITHER_WAY.fullmatch(text):
            marks.add(last if text.count(last) == 1 else ".,".replace(last, ""))
    return marks.pop() if len(marks) == 1 else None


def _ratio(text: str | None, mark: str | None) -> tuple[int, int]:
    if not text:
        raise InputError("is missing")
    if len(text) > _LONGEST:
        raise LimitError(_TOO_LARGE)
    units, _, decimals = text.partition(".")
    if mark == "." and len(decimals) < 25 and (digits := units + decimals).isdecimal():
        return int(digits), 10 ** len(decimals)
    if number := _NUMBER.fullmatch(_with_point(text, mark)):
        if int(number[1] or 0) > _LONGEST:
            raise LimitError(_TOO_LARGE)
        numerator, denominator = Decimal(number[0]).as_integer_ratio()
    elif ratio := _RATIO.fullmatch(text):
        numerator, denominator = int(ratio[1]), int(ratio[2])
    else:
        raise InputError("is not a number")
    if numerator < 0:
        raise InputError("is negative")
    return numerator, denominator


def _with_point(text: str, mark: str | None) -> str:
    """A number with no marks between its thousands, and a point before its decimals."""
    if mark is None and _EITHER_WAY.fullmatch(text):
        raise InputError(
            'could hold thousands or decimals: give `decimal="."` or `decimal=","` '
            "to say which mark stands before decimals"
        )
    groups = _GROUPS.fullmatch(text)
    if groups and groups[1] != mark:
        text = text.replace(groups[1], "")
    return text.replace(",", ".").replace("−", "-")
