import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from typer.testing import CliRunner

import classical
import qam
from qam.cli.app import app

VERBS = """lemma,a,b,count,past
go,x,p,9,=irr
go,x,q,1,=irr
see,y,p,4,reg
see,y,q,1,=irr
be,z,p,2,reg
be,x,r,30,reg
do,y,r,1,reg
"""
READING = ["verbs.csv", "--ignore", "lemma,count"]


@pytest.fixture(autouse=True)
def verbs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("verbs.csv").write_text(VERBS)
    return classical.read("verbs.csv", ignore=["lemma", "count"])


def run(line):
    kind, *options = line.split()
    return CliRunner().invoke(app, ["experiment", kind, *READING, *options])


@pytest.mark.parametrize(
    ("line", "study"),
    [
        (
            "cross-validation --group lemma --folds 2 --by fold --include-given",
            lambda d: classical.cross_validate(
                d, group="lemma", folds=2, by="fold", exclude_given=False, seed=1
            ),
        ),
        (
            "compare --models knn,gcm --folds 2 --floor 0.1 --by item",
            lambda d: classical.compare(
                d, models=["knn", "gcm"], folds=2, floor=0.1, by="item", seed=1
            ),
        ),
        (
            "memory --item x,p --remember 0.2,0.6 --remember 1 --repeats 9 --linear --draw repeat",
            lambda d: classical.imperfect_memory(
                d, ["x p"], remember=[0.2, 0.6, 1], repeats=9, linear=True, draw="repeat", seed=1
            ),
        ),
        (
            "acquisition --order frequency --frequency count --sizes 2,5 --rows 1-4",
            lambda d: classical.acquisition(
                d, order="frequency", frequency="count", sizes=[2, 5], rows=range(1, 5)
            ),
        ),
        (
            "frequency --frequency count --edges 3",
            lambda d: classical.frequency_effects(d, frequency="count", edges=[3]),
        ),
        ("variables --test verbs.csv", lambda d: classical.drop_variables(d, d)),
        (
            "selection --folds 2 --direction forward",
            lambda d: classical.select_variables(d, folds=2, direction="forward", seed=1),
        ),
        (
            "nonce --test verbs.csv --rating count --target reg --resamples 50 --split-by a",
            lambda d: classical.nonce_items(
                d, d, rating="count", target="reg", resamples=50, group="a", seed=1
            ),
        ),
        (
            "convergence --rows 2 --shots 50,90 --circuit uniform,split --repeats 1 --jobs 1",
            lambda d: qam.convergence(
                d, rows=[2], shots=[50, 90], circuit=["uniform", "split"], repeats=1, seed=1, jobs=1
            ),
        ),
    ],
)
def test_a_command_gives_its_functions_table(verbs, line, study):
    table = study(verbs)
    result = run(f"{line} --seed 1 --json --out run --plot run/plot.svg")
    records = [json.loads(row, parse_constant=pytest.fail) for row in result.stdout.splitlines()]
    assert {record.pop("seed") for record in records} == {table.attrs["seed"]}
    assert records == table.astype(object).where(table.notna(), None).to_dict("records")
    assert "<svg" in Path("run/plot.svg").read_text()
    [saved] = Path("run").glob("by-*.csv")
    assert list(pd.read_csv(saved).columns) == list(table.columns)
    line_count = len(run(f"{line} --out run").stdout.strip().splitlines())
    assert line_count == len(table) + 3 + ("novel_items" in table)


def test_a_long_table_is_cut_short_and_values_stay_text_in_the_saved_one():
    result = run("memory --remember 0.1,0.2,0.3,0.4,0.5 --repeats 2 --seed 5 --out run")
    assert "10 more rows" in result.stdout and "seed=5" in result.stdout
    assert ",=irr" not in Path("run/by-item.csv").read_text()
    assert classical.read("run/by-item.csv", outcome="outcome").outcomes == ("=irr", "reg")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cross-validation --item x,p", "leave out --item"),
        ("memory --remember half", "--remember takes numbers"),
        ("acquisition --sizes 2.5", "whole numbers"),
        ("nonce --rating count", "--test"),
        ("nonce --test verbs.csv --rating score", "score"),
        ("nonce --test verbs.csv --rating count --group kind", "no column 'kind'"),
        ("variables --plot plot.gif --out run", "must end in"),
        ("convergence --method guess", "method must be one of"),
    ],
)
def test_bad_input_gets_a_message(line, message):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr and not Path("run").exists()


def test_the_same_command_resumes_after_a_kill(verbs, tmp_path):
    options = ["--repeats", "40000", "--out", str(tmp_path / "run")]
    command = [sys.executable, "-m", "qam", "experiment", "memory", str(tmp_path / "verbs.csv")]
    root = Path(qam.__file__).parents[1]
    with subprocess.Popen([*command, *READING[1:], *options], cwd=root) as process:
        while process.poll() is None and len(list(Path("run").glob("units/*.npz"))) < 3:
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL and not Path("run/by-item.csv").exists()

    resumed = CliRunner().invoke(app, ["experiment", "memory", *READING, *options, "--json"])
    table = pd.DataFrame(map(json.loads, resumed.stdout.splitlines()))
    whole = classical.imperfect_memory(verbs, repeats=40_000, seed=int(table.pop("seed")[0]))
    assert_frame_equal(table, whole, check_exact=True)
