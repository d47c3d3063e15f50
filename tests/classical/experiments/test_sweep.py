import errno
import json
import shutil
from dataclasses import replace
from pathlib import Path

import joblib
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import classical
from classical.experiments.sweeps.store import Store
from classical.experiments.task import Task

SAVED = Path(__file__).with_name("format-1")
FRAME = {
    "a": list("xxxyyyzzxyzx"),
    "b": list("pq=pqrpqrrpp"),
    "c": list("010110100110"),
    "count": [9, 1, 4, 1, 2, 30, 1, 2, 7, 1, 3, 5],
    "past": list("rrriirrirrii"),
}
EXPERIMENTS = {
    "cross-validation": (classical.cross_validate, {"folds": 2}),
    "memory": (classical.imperfect_memory, {"remember": [0.3, 0.8], "repeats": 20}),
    "acquisition": (classical.acquisition, {"order": "random", "sizes": [6], "repeats": 2}),
    "frequency": (classical.frequency_effects, {"frequency": "count", "bands": 2}),
    "variables": (classical.drop_variables, {}),
    "selection": (classical.select_variables, {"folds": 2, "direction": "forward"}),
    "nonce": (classical.nonce_items, {"test": FRAME, "rating": "count", "resamples": 50}),
}


def run(name, data=None, **options):
    study, settings = EXPERIMENTS[name]
    return study(data or classical.Dataset.from_frame(FRAME, ignore="count"), **settings | options)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_sweep_saved_in_format_1_opens_and_resumes(name, tmp_path, monkeypatch):
    out = shutil.copytree(SAVED / name, tmp_path / name)
    fresh = run(name, seed=7, jobs=1, exclude_given=name != "nonce")
    with monkeypatch.context() as patch:
        patch.delattr(Task, "predict")  # Nothing may be computed again.
        assert_frame_equal(run(name, out=out), fresh)
    for path in sorted((out / "units").iterdir())[::2]:
        path.unlink()
    assert_frame_equal(run(name, out=out, jobs=2), fresh)


@pytest.mark.parametrize(
    ("name", "study", "options"),
    [
        ("cross-validation", classical.cross_validate, {"folds": 2}),
        ("compare", classical.compare, {"folds": 2, "models": "logistic"}),
        ("variables", classical.drop_variables, {}),
        ("selection", classical.select_variables, {"folds": 2, "direction": "forward"}),
    ],
)
def test_a_sweep_in_format_2_keeps_its_figures_and_warns_of_repeated_words(
    name, study, options, tmp_path
):
    columns = {"word": "kkllmmnnopqr", "a": "xxxxyyzzxyzx", "b": "ppqqpprrrqpp"}
    frame = {name: list(cells) for name, cells in (columns | {"past": "rriiiirrirri"}).items()}
    data = classical.Dataset.from_frame(frame, label="word")
    out = shutil.copytree(SAVED.with_name("format-2") / name, tmp_path / name)
    [saved] = (pd.read_csv(path) for path in out.glob("by-*.csv"))
    for _ in ("finished", "half finished"):
        with pytest.warns(UserWarning, match="other rows of its own word"):
            table = study(data, out=out, **options)
        assert_frame_equal(table[saved.columns], saved, check_dtype=False)
        for path in sorted((out / "units").iterdir())[::2]:
            path.unlink()

    new = study(data, out=tmp_path / "new", seed=7, **options)
    assert not new.correct.equals(saved.correct)
    assert_frame_equal(study(data, out=tmp_path / "new", **options), new)
    with pytest.raises(classical.InputError, match="words was 8 and is now None"):
        study(replace(data, labels=None), out=tmp_path / "new", **options)


def test_a_full_disk_at_the_start_does_not_block_the_retry(tmp_path, monkeypatch):
    def fail_to_write(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(classical.InputError, match="no space"):
        patch.setattr(Path, "write_bytes", fail_to_write)
        run("variables", out=tmp_path)
    assert not list(tmp_path.iterdir())
    (tmp_path / "sweep.json").touch()  # As release 0.2 left it.
    assert_frame_equal(run("variables", out=tmp_path), run("variables"))


def test_resuming_removes_the_drafts_of_a_killed_run(tmp_path):
    run("variables", out=tmp_path)
    before = contents(tmp_path)
    for directory in (tmp_path, tmp_path / "units"):
        (directory / ".0123456789ab.part").write_text("half a file")
    run("variables", out=tmp_path)
    assert contents(tmp_path) == before


def test_an_interrupted_sweep_keeps_its_units_and_its_seed(tmp_path, monkeypatch):
    save = Store.save

    def interrupt(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "save", interrupt)
        run("memory", out=tmp_path)
    before = contents(tmp_path)
    assert {path.name for path in before} == {"sweep.json", "0-0.npz"}

    table = run("memory", out=tmp_path)
    assert before.items() <= contents(tmp_path).items()
    seed = json.loads((tmp_path / "sweep.json").read_text())["seed"]
    assert_frame_equal(table, run("memory", seed=seed), check_exact=True)
    assert list(pd.read_csv(tmp_path / "by-item.csv")["mean"]) == pytest.approx(list(table["mean"]))


def test_another_sweep_is_refused_and_nothing_is_overwritten(tmp_path):
    run("memory", out=tmp_path, seed=1)
    (tmp_path / "by-item.csv").write_text("my notes")
    before = contents(tmp_path)
    data = classical.Dataset.from_frame(FRAME, ignore="count")
    for name, options, message in [
        ("memory", {"seed": 2}, "seed was 1 and is now 2"),
        ("memory", {"repeats": 21}, "repeats was 20 and is now 21"),
        ("memory", {"linear": True}, "linear was False"),
        ("memory", {"rows": [0]}, "other data"),
        ("memory", {"data": replace(data, weights=data.weights * 2)}, "other data"),
        ("memory", {"data": replace(data, codes=data.codes[:, ::-1])}, "other data"),
        ("variables", {}, "another experiment, memory"),
    ]:
        with pytest.raises(classical.InputError, match=message):
            run(name, out=tmp_path, **options)
    run("memory", out=tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("sweep.json", '{"format": 4}', "from a later release"),
        ("sweep.json", "", "is damaged"),
        ("sweep.json", "[1", "is damaged"),
        ("units/0.npz", "", "is damaged: delete it"),
        ("units/0.npz", "PK\3\4", "is damaged: delete it"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, file, text, message):
    run("variables", out=tmp_path)
    (tmp_path / file).write_text(text)
    with pytest.raises(classical.InputError, match=message):
        run("variables", out=tmp_path)


def test_a_folder_in_other_use_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(classical.InputError, match="new or empty folder"):
        run("variables", out=tmp_path)
    with pytest.raises(classical.InputError, match="cannot keep a sweep"):
        run("variables", out=tmp_path / "notes.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_of_two_sweeps_that_find_a_folder_free_only_one_gets_it(tmp_path, monkeypatch):
    mkdir = Path.mkdir

    def let_another_in(*arguments, **options):
        monkeypatch.setattr(Path, "mkdir", mkdir)
        run("variables", out=tmp_path, linear=True)

    monkeypatch.setattr(Path, "mkdir", let_another_in)
    with pytest.raises(classical.InputError, match="linear was True and is now False"):
        run("variables", out=tmp_path)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cross-validation", {"repeats": 10**9}),
        ("cross-validation", {"repeats": 10**7}),
        ("memory", {"repeats": 10**9}),
        ("acquisition", {"repeats": 10**9}),
        ("nonce", {"resamples": 10**9}),
    ],
)
def test_endless_repeats_are_refused_before_a_folder_is_made(name, options, tmp_path):
    with pytest.raises(classical.LimitError, match=r"`re[a-z]+=`"):
        run(name, out=tmp_path / "run", **options)
    assert not list(tmp_path.iterdir())


def test_a_backend_that_cannot_stream_still_gives_the_table():
    here = run("variables")
    with joblib.parallel_config(backend="multiprocessing", n_jobs=2):
        assert_frame_equal(run("variables"), here)
