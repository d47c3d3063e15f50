import numpy as np
import pytest

from classical import Dataset


@pytest.fixture(scope="session")
def lexicon():
    """60 noisy rows with gaps and twins. The outcome mostly follows a and b."""
    generator = np.random.default_rng(5)
    cells = generator.choice(["x", "y", "z", None], (60, 4), p=[0.42, 0.34, 0.12, 0.12])
    outcomes = np.where(cells[:, 0] == "x", "reg", np.where(cells[:, 1] == "x", "irr", "odd"))
    outcomes[generator.random(60) < 0.15] = "reg"
    columns = {
        **dict(zip("abcd", cells.T, strict=True)),
        "lemma": [f"L{n}" for n in generator.integers(12, size=60)],
        "count": generator.zipf(1.6, 60).clip(max=500),
        "past": outcomes,
    }
    return Dataset.from_frame(columns, ignore=["lemma", "count"])


@pytest.fixture(scope="session")
def verdict():
    """A result's verdict, worked out plainly."""

    def judge(result, expected):
        if not result.winners:
            return "unpredicted"
        if expected not in result.winners:
            return "wrong"
        return "correct" if len(result.winners) == 1 else "tied"

    return judge


@pytest.fixture(scope="session")
def counts():
    """The verdicts that a table's row counts."""

    def of_row(row):
        names = ("correct", "tied", "wrong", "unpredicted")
        return {name: row[name] for name in names if row[name]}

    return of_row
