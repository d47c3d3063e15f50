"""Lining up lemmas with their forms, to find each pair's change."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from classical.words.changes import Beginning, Change, Ending, StemChange
from classical.words.sounds import copies_of, kind_of, kinds_of, shape_of

_LONGEST_STEM_CHANGE = 3


def find_changes(lemmas: Sequence[str], forms: Sequence[str], cells: Sequence[str]) -> list[Change]:
    """Each pair's change.

    From the first difference on, all could count as the ending: ing→ang for "sing". It is cut into
    a stem change and a shorter ending where that ending is commoner in the cell, so that words
    with the same ending, or the same stem change, support one another.
    """
    beginnings, kept, plain = [], [], []
    counts: dict[str, Counter[Ending]] = defaultdict(Counter)
    for lemma, form, cell in zip(lemmas, forms, cells, strict=True):
        beginning, lemma, form = _without_beginning(lemma, form)
        same = shared_start(lemma, form)
        beginnings.append(beginning)
        kept.append(lemma[:same])
        plain.append(Ending(lemma[same:], form[same:]))
        counts[cell][plain[-1]] += 1
    cuts = list(map(_cuts, kept, plain, (counts[cell] for cell in cells), strict=True))
    # At the stem's very end, a change that only ever comes with one ending is part of that ending.
    endings_with = Counter(stem for _, stem in {found[0] for found in cuts if found})
    changes = []
    for beginning, whole, found in zip(beginnings, plain, cuts, strict=True):
        usable = (cut for cut in found if cut[1].rest or endings_with[cut[1]] > 1)
        changes.append(Change(*next(usable, (whole, StemChange())), beginning))
    return _with_copies(lemmas, cells, changes)


def _with_copies(lemmas: Sequence[str], cells: Sequence[str], plain: list[Change]) -> list[Change]:
    """Added letters count as a copy of the lemma's, where that fits more of the cell's pairs."""
    readings = list(map(_readings, lemmas, plain, strict=True))
    counts = Counter((cell, c) for cell, found in zip(cells, readings, strict=True) for c in found)
    return [
        max(found, key=lambda change: counts[cell, change])
        for cell, found in zip(cells, readings, strict=True)
    ]


def _readings(lemma: str, change: Change) -> list[Change]:
    """A change as it stands, and then as each kind of reduplication that it could be."""
    found, (ending, stem, beginning) = [change], change
    for letter, piece in copies_of(lemma).items():
        if len(piece) > 1 and piece in beginning.new and not beginning.old:
            copying = beginning._replace(new=beginning.new.replace(piece, letter, 1))
            found.append(Change(ending, stem, copying))
        elif len(piece) > 1 and piece in ending.new and not ending.old:
            found.append(Change(Ending("", ending.new.replace(piece, letter, 1)), stem, beginning))
    return found


def shared_start(one: str, other: str) -> int:
    """How many letters two words share at their start."""
    length = min(len(one), len(other))
    while length and not one.startswith(other[:length]):
        length -= 1
    return length


def longest_match(one: str, other: str) -> tuple[int, int, int]:
    """The longest run of letters in both words: where it starts in each, and its length."""
    for length in range(min(len(one), len(other)), 0, -1):
        for start in range(len(one) - length + 1):
            if (found := other.find(one[start : start + length])) >= 0:
                return start, found, length
    return 0, 0, 0


def _without_beginning(lemma: str, form: str) -> tuple[Beginning, str, str]:
    """The change at the left edge, and what is then left of the lemma and the form."""
    first, _, last = form.rpartition(" ")
    rest = lemma.removeprefix(last)
    if first and " " not in lemma and len(last) > 1 and rest != lemma and rest[:1] == first[0]:
        return Beginning(last, moves=True), rest, first  # absetzen, setzte ab

    in_lemma, in_form, length = longest_match(lemma, form)
    words = 0 if " " in lemma[:in_lemma] else form.rfind(" ", 0, in_form) + 1  # se lava
    same = min(shared_start(lemma, form[words:]), in_lemma, in_form - words)
    # Where the lemma goes on in the form, after whatever was put in.
    resumes = in_form if same == in_lemma else form.find(lemma[same], words + same, in_form)
    if not in_lemma:
        old, new = 0, in_form  # gemacht
    elif length < 2:
        old, new = 0, words
    elif resumes > words + same and (not same or len(shape_of(form[words + same : resumes])) > 1):
        old, new = same, resumes  # gesungen, aufgemacht
    else:
        old, new = (0, words) if same else (in_lemma, in_form)
    return Beginning(lemma[:old], form[:new]), lemma[old:], form[new:]


def _cuts(kept: str, whole: Ending, counts: Counter[Ending]) -> list[tuple[Ending, StemChange]]:
    """The ways to cut a stem change off the start of an ending, the commonest ending first."""
    old, new = whole
    found = {(i, j): counts[Ending(old[i:], new[j:])] for i, j in _near_places(whole)}
    places = sorted((p for p in found if found[p] > counts[whole]), key=lambda p: -found[p])
    if len(old) > 2:  # A change inside the stem shows itself, by the letters that follow it.
        i, j, length = longest_match(old, new)
        places += [(i + length, j + length)] if length > 1 else []
    cuts = []
    for i, j in places:
        ending, stem = Ending(old[i:], new[j:]), _stem_change(kept, old[:i], new[:j])
        if stem and (stem.rest or any(ending)) and stem.applied(kept + old[:i]) == kept + new[:j]:
            cuts.append((ending, stem))
    return cuts


def _near_places(whole: Ending) -> Iterator[tuple[int, int]]:
    reach = _LONGEST_STEM_CHANGE
    for i in range(len(whole.old) + 1):
        for j in range(max(i - reach, 0), min(i + reach, len(whole.new)) + 1):
            yield i, j


def _stem_change(kept: str, old: str, new: str) -> StemChange | None:
    """What turns `kept + old` into `kept + new`, if it is small enough to be a stem change."""
    same = shared_start(old[::-1], new[::-1])
    old, new, rest = old[: len(old) - same], new[: len(new) - same], old[len(old) - same :]
    if max(len(old), len(new)) > _LONGEST_STEM_CHANGE or " " in old + new:
        return None
    if not rest and ("V" in kinds_of(old + new) or (not old and new != kept[-1:])):
        return None  # At the stem's end, only consonants change or double. All else is an ending.
    if not old:  # An added letter is tied to its neighbour, and by choice to a vowel.
        if rest and kind_of(rest[0]) == "V" and (not kept or kind_of(kept[-1]) != "V"):
            old, new, rest = rest[0], new + rest[0], rest[1:]
        else:
            old, new = kept[-1:], kept[-1:] + new
    return StemChange(old, new, shape_of(rest)) if old else None


def mostly_prefixes(lemmas: Sequence[str], forms: Sequence[str]) -> bool:
    """Whether more pairs differ in their first letter than in their last."""
    pairs = list(zip(lemmas, forms, strict=True))
    return sum(a[:1] != b[:1] for a, b in pairs) > sum(a[-1:] != b[-1:] for a, b in pairs)
