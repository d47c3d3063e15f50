import json

import pytest
from typer.testing import CliRunner

from qam.cli.app import app

WORKED = ["example:skousen", "--item", "3 1 2"]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("estimate", "probabilities intervals shots accepted oracle_calls qubits circuit seed"),
        ("homogeneity", "homogeneous interval non_empty oracle_calls qubits"),
        ("validate", "exact estimate homogeneity total_variation winner_agrees"),
        ("resources", "qubits toffoli rotations depth circuits"),
    ],
)
def test_json_is_one_object_an_item_and_tables_are_printed(command, keys):
    arguments = [command, "example:skousen", "--epsilon", 0.1, "--seed", 1]
    records = [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]
    assert [record["item"] for record in records] == [0, 1, 2, 3, 4]
    assert set(keys.split()) <= records[0].keys()
    printed = run(*arguments)
    assert printed.exit_code == 0
    assert "pointers, nulls=ignore, given excluded" in printed.stdout


def test_effects_and_verdicts_on_request():
    effects = json.loads(run("estimate", *WORKED, "--analogical-set", "--json").stdout)["effects"]
    assert list(effects) == ["0", "1", "3", "4"]
    assert "Estimated analogical set" in run("estimate", *WORKED, "--analogical-set").stdout
    verdicts = json.loads(run("homogeneity", *WORKED, "--verdicts", "--json").stdout)["verdicts"]
    assert [label for label in verdicts if verdicts[label] == "heterogeneous"] == ["101", "111"]


def test_a_failed_validation_exits_with_1_and_is_still_plotted(tmp_path):
    result = run(
        "validate", *WORKED, "--noise", "0.05,0.1", "--seed", 1, "--plot", tmp_path / "v.svg"
    )
    assert result.exit_code == 1
    assert "FAILED" in result.stdout
    assert "shot noise alone" in result.stdout
    assert (tmp_path / "v.svg").stat().st_size


def test_circuit_draws_and_exports(tmp_path):
    assert "homogeneity oracle" in run("circuit", *WORKED).stdout
    assert run("circuit", *WORKED, "--decompose", "--out", tmp_path / "c.qasm").exit_code == 0
    assert (tmp_path / "c.qasm").read_text().startswith("OPENQASM 3")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["estimate", *WORKED, "--epsilon", 0], "epsilon"),
        (["estimate", *WORKED, "--noise", "high"], "--noise"),
        (["estimate", *WORKED, "--noise", 0.1, "--backend", "manila"], "only one"),
        (["estimate", "example:skousen", "--item", "3 1"], "2 values"),
        (["homogeneity", *WORKED, "--epsilon", 1e-5], "--max-shots"),
        (["validate", *WORKED, "--plot", "plot.doc"], ".png"),
        (["validate", *WORKED, "--circuit", "uniform", "--max-qubits", 5], "qubits"),
        (["circuit", "example:skousen"], "one item"),
        (["circuit", *WORKED, "--out", "absent/c.png"], "no folder"),
        (["circuit", *WORKED, "--circuit", "split", "--anchor", 9], "no anchor 9"),
        (["circuit", *WORKED, "--rounds", 10**9], "Grover rounds"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "command", ["classify", "estimate", "homogeneity", "validate", "circuit", "resources"]
)
def test_every_command_takes_the_shared_options(command):
    shared = ["--linear", "--nulls", "value", "--include-given", "--seed", 1, "--jobs", 1]
    assert run(command, *WORKED, *shared).exit_code == 0
