"""The classical sampler's kernels: draw a pointer, then a supracontext that holds it, and test it.

Nothing is listed per pair or per conflict. A draw is tested against the labels of other colours,
so memory grows with the subcontexts alone.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from classical.kernels.arrays import Codes, Floats, Ints, frozen
from classical.kernels.bits import popcount, scramble
from classical.kernels.compiling import kernel, subroutine
from classical.sampling.candidates import Candidates
from classical.sampling.masks import STEPS_PER_CALL, first_covered, lengths

_UNIT = 1 << 53
_HALVINGS = 1000  # A pair this many halvings below the heaviest is never drawn.


class _Pairs(NamedTuple):
    """The candidates, as kernels see them. Those of one colour lie from `starts` to `stops`.

    A pair weighs the product of its sizes, halved for each variable that it fixes, over 2^top.
    """

    words: Ints
    barred: Ints
    colours: Ints
    starts: Ints
    stops: Ints
    mantissas: Floats
    exponents: Ints
    top: int
    halves: Floats


class _Scratch(NamedTuple):
    cumulative: Floats
    foes: Ints
    supracontext: Ints


class PointerSampler:
    """Draws pointers of the analogical set, each as likely as any other, by rejection.

    The acceptance rate is the total score over `weight`.
    """

    def __init__(self, candidates: Candidates, *, linear: bool) -> None:
        mantissas, exponents = candidates.scaled_sizes
        # No pair outweighs the heaviest candidate paired with itself.
        powers = exponents * (1 if linear else 2) - lengths(candidates.words | candidates.barred)
        colours, subcontexts = candidates.colours, candidates.subcontexts
        own = np.arange(len(candidates))
        self._pairs = _Pairs(
            words=candidates.words,
            barred=candidates.barred,
            colours=colours,
            starts=own if linear else np.searchsorted(colours, colours),
            stops=own + 1 if linear else np.searchsorted(colours, colours, side="right"),
            mantissas=mantissas,
            exponents=exponents,
            top=int(powers.max()),
            halves=np.append(0.5 ** np.arange(_HALVINGS), 0),
        )
        shortest_first = np.argsort(lengths(subcontexts.words), kind="stable")
        self._labels = frozen(subcontexts.words[:, shortest_first], np.int64)
        self._label_colours = subcontexts.colours[shortest_first]
        self._scratch = _Scratch(
            cumulative=np.empty(len(candidates)),
            foes=np.empty(self._labels.shape, np.int64),
            supracontext=np.empty((len(self._labels), 1), np.int64),
        )
        weights = np.ldexp(mantissas, powers - powers.max())
        done = len(candidates) if linear else 0
        while done < len(candidates):
            done = _weigh_candidates(self._pairs, done, self._scratch.cumulative, weights)
        self._probabilities = weights / weights.sum()
        self.weight: Fraction = candidates.unscaled(weights.sum(), self._pairs.top)

    def draw(self, draws: int, generator: np.random.Generator) -> Ints:
        """How many of so many draws were accepted, by the candidate pointed at."""
        waiting = generator.multinomial(draws, self._probabilities)
        hits = np.zeros(len(waiting), np.int64)
        done, state = 0, int(generator.integers(1 << 62))
        while done < len(waiting):
            done, state = _draw(
                self._pairs,
                self._labels,
                self._label_colours,
                self._scratch,
                waiting,
                hits,
                done,
                state,
            )
        return hits


@subroutine
def _accumulate_partners(pairs: _Pairs, head: int, cumulative: Floats) -> float:
    start, total = pairs.starts[head], 0.0
    for tail in range(start, pairs.stops[head]):
        fixed = clash = 0
        for word in range(len(pairs.words)):
            ignored = pairs.words[word, head] | pairs.words[word, tail]
            barred = pairs.barred[word, head] | pairs.barred[word, tail]
            clash |= ignored & barred
            fixed += popcount(ignored | barred)
        halvings = pairs.top + fixed - pairs.exponents[head] - pairs.exponents[tail]
        halvings = _HALVINGS if clash else max(0, min(halvings, _HALVINGS))
        total += pairs.mantissas[tail] * pairs.halves[np.uint64(halvings)]
        cumulative[np.uint64(tail - start)] = total
    return total


@kernel
def _weigh_candidates(pairs: _Pairs, done: int, cumulative: Floats, weights: Floats) -> int:
    steps = 0
    while done < len(weights) and steps < STEPS_PER_CALL:
        weights[done] = pairs.mantissas[done] * _accumulate_partners(pairs, done, cumulative)
        steps += (pairs.stops[done] - pairs.starts[done]) * len(pairs.words)
        done += 1
    return done


@subroutine
def _list_foes(pairs: _Pairs, head: int, labels: Ints, colours: Codes, foes: Ints) -> int:
    """The labels of other colours that a candidate's barred variables do not already shut out."""
    count = 0
    for label in range(len(colours)):
        shut_out = 0
        for word in range(len(labels)):
            shut_out |= labels[word, label] & pairs.barred[word, head]
            foes[word, count] = labels[word, label]
        count += (shut_out == 0) & (colours[label] != pairs.colours[head])
    return count


@subroutine
def _pick(cumulative: Floats, count: int, random: int) -> int:
    threshold = (random & (_UNIT - 1)) / _UNIT * cumulative[count - 1]
    low, high = 0, count - 1
    while low < high:
        middle = (low + high) // 2
        if cumulative[middle] > threshold:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def _draw(
    pairs: _Pairs,
    labels: Ints,
    colours: Codes,
    scratch: _Scratch,
    waiting: Ints,
    hits: Ints,
    head: int,
    state: int,
) -> tuple[int, int]:
    cumulative, foes, supracontext = scratch
    steps = 0
    while head < len(waiting) and steps < STEPS_PER_CALL:
        if waiting[head]:
            _accumulate_partners(pairs, head, cumulative)
            partners = pairs.stops[head] - pairs.starts[head]
            count = _list_foes(pairs, head, labels, colours, foes)
            stop = steps + STEPS_PER_CALL
            steps += min(3 * labels.size, STEPS_PER_CALL // 2)
            while waiting[head] and steps < stop:
                tail = pairs.starts[head] + _pick(cumulative, partners, scramble(state))
                for word in range(len(labels)):
                    ignored = pairs.words[word, head] | pairs.words[word, tail]
                    barred = pairs.barred[word, head] | pairs.barred[word, tail]
                    supracontext[word, 0] = (scramble(state + 1 + word) | ignored) & ~barred
                state += 1 + len(labels)
                foe = first_covered(supracontext, 0, foes, count)
                if foe == count:
                    hits[head] += 1
                else:  # A foe that spoils one draw is likely to spoil the next: meet it sooner.
                    for word in range(len(labels)):
                        foes[word, foe], foes[word, foe // 4] = (
                            foes[word, foe // 4],
                            foes[word, foe],
                        )
                waiting[head] -= 1
                steps += (foe + 30) * len(labels)
        head += waiting[head] == 0
    return head, state
