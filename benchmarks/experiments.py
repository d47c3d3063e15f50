"""The experiments' targets, and their results on the public data sets.

Run it as `python -m benchmarks.experiments`. QAM_SHARED names the folder of public data.
`python -m benchmarks.experiments CORPUS.csv` times the experiments on that file instead.
"""

import sys
import time

import numpy as np
import pandas as pd

import classical
from benchmarks.measuring import (
    SHARED,
    best_seconds,
    duration,
    print_header,
    print_row,
    require_shared,
    with_peak_megabytes,
)
from classical.data.english import VARIABLES, code_verb, past_change

DATA = SHARED / "data"


def spanish_stress():
    return classical.read(DATA / "spanish_stress.arff")


def remember(repeats):
    """The seconds that so many repeats take, and the megabytes of their table."""
    data = spanish_stress()
    classical.imperfect_memory(data, repeats=1)
    start = time.perf_counter()
    table = classical.imperfect_memory(data, repeats=repeats, seed=1)
    return time.perf_counter() - start, table.memory_usage(deep=True).sum() / 1e6


def speed():
    data = spanish_stress()
    classical.imperfect_memory(data, repeats=1)
    print("spanish_stress, warm")
    seconds = best_seconds(lambda: classical.drop_variables(data))
    print(f"  dropping each of 12 variables: {seconds:.2f} s (target 6 s)")

    frame = data.to_frame()
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    model = classical.AnalogicalClassifier()
    engine = best_seconds(lambda: classical.classify_all(data, data))
    classifier = best_seconds(lambda: model.fit(X, y).predict(X))
    print(
        f"  fit and predict: {classifier * 1e3:.1f} ms against the engine's {engine * 1e3:.1f} ms, "
        f"{classifier / engine - 1:+.0%} (target under +20%)"
    )

    for repeats, target in [(100, "60 s"), (1000, "a peak no higher than by the table")]:
        (seconds, output), peak = with_peak_megabytes(remember, repeats)
        print(
            f"  {repeats} repeats of imperfect memory: {seconds:.1f} s, peak {peak:.0f} MB, "
            f"table {output:.0f} MB (target {target})"
        )


def diminutives():
    data = classical.read(DATA / "dimin.train", header=False)
    test = classical.read(DATA / "dimin.test", like=data, header=False)
    print("dimin.test:", classical.classify_all(data, test, nulls="value").tally)


def coded(verbs):
    """The verbs with the variables and outcomes of example:english-past."""
    variables = pd.DataFrame(map(code_verb, verbs.lemma_ipa), columns=VARIABLES)
    return variables.assign(
        change=list(map(past_change, verbs.lemma_ipa, verbs.past_ipa, strict=True))
    )


def nonce_verbs():
    """Albright and Hayes (2003): their participants' judgements of 58 nonce verbs."""
    lexicon = pd.read_csv(DATA / "CELEXFull_ipa.tsv", sep="\t", keep_default_na=False)
    wugs = pd.read_csv(DATA / "Wug_ipa.tsv", sep="\t", skiprows=1)
    ratings = ["mean_rating", "production_prob"]
    test = coded(wugs).join(wugs[[*ratings, "past_type2"]])
    lexicons = {
        "their CELEX verbs, by type": classical.Dataset.from_frame(coded(lexicon)),
        "example:english-past": classical.read("example:english-past"),
    }
    for name, data in lexicons.items():
        table = classical.nonce_items(data, test, rating=ratings, group="past_type2", seed=1)
        print(f"\nNonce verbs from {name}\n{table.round(3).to_string(index=False)}")


def rivals():
    data = classical.read(DATA / "finalDevoicing.csv", label="Word")
    start = time.perf_counter()
    table = classical.compare(data, seed=1)[["model", "accuracy", "log_loss", "brier", "p_value"]]
    print(f"\nfinalDevoicing, in {duration(time.perf_counter() - start)}\n{table.round(3)}")

    data = classical.read(DATA / "regularity.csv", label="Verb", outcome="Regularity")
    for bins in (None, 3):
        folds = classical.cross_validate(data, bins=bins, repeats=10, seed=1)[:-1]
        accuracy, majority = folds.accuracy.mean(), folds.majority.mean()
        print(f"regularity, ten folds, {bins=}: {accuracy:.3f} (majority {majority:.3f})")


def corpus(path):
    data = classical.read(path)
    frame, rows = data.to_frame(), np.arange(len(data))
    X, y = frame[list(data.variables)], frame[data.layout.outcome]
    tokens = np.random.default_rng(1).zipf(2, len(data))
    jobs = {
        "leave-one-out": lambda: classical.leave_one_out(data, exclude_given=False),
        "classifier, fit and predict": lambda: (
            classical.AnalogicalClassifier().fit(X, y).predict(X)
        ),
        "ten folds, by item": lambda: classical.cross_validate(data, seed=1, by="item"),
        "groups of three": lambda: classical.cross_validate(data, group=rows // 3),
        "variables": lambda: classical.drop_variables(data),
        "acquisition": lambda: classical.acquisition(data),
        "frequency": lambda: classical.frequency_effects(data, frequency=tokens),
        "memory, 2 repeats": lambda: classical.imperfect_memory(data, repeats=2, seed=1),
        "memory, 100 items, 10 repeats": lambda: classical.imperfect_memory(
            data, rows=range(100), repeats=10, seed=1
        ),
        "compare, 2 folds": lambda: classical.compare(data, folds=2, seed=1, jobs=1),
    }
    classical.cross_validate(data.take(rows[:20_000]))
    print_header(f"{len(data):,} × {len(data.variables)}", "wall", "CPU")
    for name, job in jobs.items():
        wall, cpu = time.perf_counter(), time.process_time()
        job()
        print_row(name, duration(time.perf_counter() - wall), duration(time.process_time() - cpu))


if __name__ == "__main__":
    if sys.argv[1:]:
        corpus(sys.argv[1])
    else:
        require_shared()
        diminutives()
        nonce_verbs()
        rivals()
        speed()
