"""`inflect`'s leave-one-out on whole paradigms, beside a full refit without each lemma.

Give UniMorph files as arguments.
"""

import random
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import classical
from benchmarks.measuring import print_header, print_row

LEMMA_COUNT = 300


def sample_paradigms(path):
    rows = [tuple(line.split("\t")) for line in path.read_text("utf-8").splitlines() if line]
    lemmas = set(random.Random(0).sample(sorted({row[0] for row in rows}), LEMMA_COUNT))
    return [row for row in rows if row[0] in lemmas]


def count_correct_after_refit(pairs):
    correct_count = 0
    for lemma in {pair[0] for pair in pairs}:
        training = [pair for pair in pairs if pair[0] != lemma]
        test = [pair for pair in pairs if pair[0] == lemma]
        with suppress(classical.InputError):  # No form of this lemma has a prediction.
            correct_count += classical.inflect(training, test).tally["correct"]
    return correct_count


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    print_header("file", "pairs", "`--hold-out form`", "`--hold-out lemma`", "refit")
    for path in map(Path, sys.argv[1:]):
        pairs = sample_paradigms(path)
        counts = [classical.inflect(pairs, hold_out=h).tally["correct"] for h in ("form", "lemma")]
        counts.append(count_correct_after_refit(pairs))
        print_row(path.stem, f"{len(pairs):,}", *(f"{n / len(pairs):.3f}" for n in counts))
