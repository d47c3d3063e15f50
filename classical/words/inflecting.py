"""The front doors: inflecting words, and coding them as an ordinary data set."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, cast

from classical.checks import require_bool, require_choice
from classical.data.columns import Column, factorize
from classical.data.dataset import Dataset, warn_of
from classical.data.values import listed
from classical.display.progress import progress_bar
from classical.errors import InputError
from classical.exact.effort import Effort
from classical.labelling.rows import Rows, pick_rows
from classical.settings import DEFAULT_WORK_LIMIT
from classical.words.changes import Change
from classical.words.choices import HoldOut, PartName
from classical.words.forms import Inflection
from classical.words.lexicon import Coding, Lexicon, Word
from classical.words.reading import read_words, typed_words
from classical.words.scoring import Predictor
from classical.words.summary import Inflections


def inflect(
    pairs: Any,
    test: Any = None,
    *,
    item: str | Iterable[str] | None = None,
    cell: str | None = None,
    rows: Rows = None,
    hold_out: HoldOut | None = None,
    columns: str | Sequence[str] | None = None,
    coding: Coding | None = None,
    spaced: bool | None = None,
    linear: bool = False,
    jobs: int | None = None,
    work_limit: float = DEFAULT_WORK_LIMIT,
    progress: bool = False,
) -> Inflections:
    """Predict the forms of words, by analogy with pairs of a lemma and its form.

    Args:
        pairs: Lemmas, forms and, optionally, paradigm cells: whatever `read_words` takes or gives.
        test: The words to inflect, likewise. With neither this nor `item`, each pair is predicted
            from the others.
        item: One lemma or several, in place of `test`.
        cell: The paradigm cell of `item`.
        rows: Which words to inflect: positions counted from 0, or lemmas.
        hold_out: What leave-one-out hides from a word: every pair of its "lemma" (the default), or
            only its "form", so that the lemma's other cells remain exemplars.
        columns: As in `read_words`.
        coding: A function from a lemma to a dict of your own variables, in place of the usual ones.
        spaced: Whether spaces set a word's sounds apart. By default, they do if most lemmas have
            spaces, with a letter or two between them.
        linear: Count occurrences, not pointers.
        jobs, work_limit, progress: As in `classical.predict`.

    Returns:
        Each word's forms with their probabilities, and the accuracy where forms are known.

    Example:
        >>> pairs = [("walk", "walked"), ("talk", "talked"), ("bake", "baked")]
        >>> inflect(pairs, item="balk")[0].winners
        ('balked',)
    """
    if item is not None and test is not None:
        raise InputError("give `item=` or `test=`, not both")
    if cell is not None and item is None:
        raise InputError("`cell=` goes with `item=`; a test file gives each word's cell itself")
    if item is None and test is None:
        hold_out = "lemma" if hold_out is None else hold_out
        require_choice("hold_out", hold_out, HoldOut)
    elif hold_out is not None:
        raise InputError("`hold_out=` applies to leave-one-out: give it without `item=` or `test=`")
    require_bool("linear", linear)
    table = read_words(pairs, columns=columns)
    lexicon = Lexicon(table, coding, spaced)
    if item is not None:
        table = typed_words(item, cell, table)
    elif test is not None:
        table = read_words(test, columns=columns, like=table)
    predictor = Predictor(lexicon, hold_out, linear, Effort(work_limit=work_limit), jobs)
    every, picked = lexicon.words_in(table), pick_rows(table, rows).tolist()
    words = [every[row] for row in picked]
    with progress_bar("Inflecting", len(words), shown=progress) as advance:
        predicted = zip(picked, words, predictor.changes(words, advance), strict=True)
        results = tuple(_inflection(predictor, table, *entry) for entry in predicted)
    unpredicted = [result for result in results if not result.forms]
    if unpredicted and (item is not None or len(unpredicted) == len(results)):
        raise InputError(unpredicted[0].reason)
    notes = [f"No prediction for item {r.item}: {r.reason}." for r in unpredicted[:3]]
    notes += _new_letters(lexicon, words)
    warn_of(notes)
    return Inflections(results, tuple(notes))


def code_words(
    pairs: Any,
    test: Any = None,
    *,
    part: PartName = "whole",
    columns: str | Sequence[str] | None = None,
    coding: Coding | None = None,
    spaced: bool | None = None,
) -> Dataset:
    """Word pairs as an ordinary data set, for any other function of the toolkit.

    Args:
        pairs, columns, coding, spaced: As in `inflect`.
        test: Words to code in place of the pairs, as test items for the pairs' own table.
        part: The outcome is the "whole" change, or its "ending", "stem" or "beginning".

    Returns:
        A row for each word, labelled by its lemma. Its cell, if any, is the variable `cell`.

    Example:
        >>> table = code_words([("sing", "sang"), ("drink", "drank"), ("cut", "cut")])
        >>> table.column("last_2"), table.outcomes
        (('ng', 'nk', 'ut'), ('no change', 'stem i→a before C'))
    """
    require_choice("part", part, PartName)
    lexicon = Lexicon(read_words(pairs, columns=columns), coding, spaced)
    part = cast(PartName, lexicon.alphabet.facing(part))
    words, changes = lexicon.words, list[Change | None](lexicon.changes)
    if test is not None:
        words, changes = lexicon.with_changes(read_words(test, columns=columns, like=lexicon.pairs))
    coded = lexicon.coded(
        part, words, [c and (c if part == "whole" else getattr(c, part)) for c in changes]
    )
    lemmas = [lexicon.alphabet.text(word.lemma) for word in words]
    layout = replace(coded.layout, label="lemma", columns=("lemma", *coded.layout.columns))
    if "lemma" in coded.variables:
        raise InputError("`coding=` may not call a variable 'lemma', as the rows' names have that")
    extras = (("lemma", Column(*factorize(lemmas))),)
    return replace(coded, labels=tuple(lemmas), layout=layout, extras=extras)


def _inflection(
    predictor: Predictor, table: Dataset, row: int, word: Word, changes: dict[Change, float]
) -> Inflection:
    """Changes that give the same form are pooled, and those that give none are dropped."""
    alphabet = predictor.lexicon.alphabet
    shares: dict[str, float] = defaultdict(float)
    likeliest: dict[str, Change] = {}
    for change in sorted(changes, key=changes.__getitem__, reverse=True):
        form = (change.applied(word.lemma) or "").strip()
        if form := alphabet.text(form if form != word.lemma or predictor.may_stay(word) else ""):
            shares[form] += changes[change]
            likeliest.setdefault(form, change)
    total, expected = sum(shares.values()), table.outcome(row)
    ranked = sorted(shares, key=lambda form: (-round(shares[form], 12), form))
    return Inflection(
        item=row,
        lemma=table.label(row) or "",
        cell=word.cell or None,
        expected=expected and alphabet.text(alphabet.code(expected)),
        forms={form: shares[form] / total for form in ranked},
        word=word,
        changes=likeliest,
        predictor=predictor,
    )


def _new_letters(lexicon: Lexicon, words: Sequence[Word]) -> list[str]:
    known = {*"".join(word.lemma for word in lexicon.words), " "}
    new = sorted(map(lexicon.alphabet.text, {*"".join(word.lemma for word in words)} - known))
    return [f"No lemma among the pairs has the letters {listed(new, 10)}."] if new else []
