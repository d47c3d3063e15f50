import json

import pytest
from typer.testing import CliRunner

from qam.cli.app import app

PAIRS = "sing\tsang\tPST\nring\trang\tPST\nwalk\twalked\tPST\ntalk\ttalked\tPST\nwalk\twalks\tPRS\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text(PAIRS)
    (tmp_path / "test.tsv").write_text("ming\tmang\tPST\nbalk\t\tPRS\n")
    return lambda line: CliRunner().invoke(app, line.split())


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_has_a_record_a_word(run):
    ming, balk = records(run("inflect pairs.csv --test test.tsv --json --gangs"))
    assert (ming["item"], ming["lemma"], ming["cell"], ming["expected"]) == (
        0,
        "ming",
        "PST",
        "mang",
    )
    assert (ming["winners"], balk["forms"], balk["expected"]) == (["mang"], {"balks": 1}, None)
    assert set(ming["gangs"]) == {"ending", "stem"}


def test_an_item_shows_the_words_behind_its_forms(run):
    assert "ring→rang, sing→sang" in run("inflect pairs.csv --item ming --cell PST").stdout
    assert "4 correct, 1 unpredicted" in run("inflect pairs.csv").stdout


def test_the_coded_tables_go_to_other_commands(run, tmp_path):
    run("inflect pairs.csv --test test.tsv --coded a.csv --coded-test b.csv --out forms.csv")
    ming, _ = records(run("classify a.csv --label lemma --within cell --test b.csv --json"))
    assert (ming["label"], ming["verdict"]) == ("ming", "correct")
    assert "1,balk,PRS,balks,1.0,TRUE" in (tmp_path / "forms.csv").read_text("utf-8")


def test_nonce_scores_judged_forms(run, tmp_path):
    (tmp_path / "wugs.csv").write_text("lemma,form,cell,mean\nming,mang,PST,6\nming,mung,PST,2\n")
    command = "experiment nonce pairs.csv --forms --test wugs.csv --rating mean --by item --json"
    assert [row["probability"] for row in records(run(command))] == [1, 0]
    assert "--weight does not apply" in run(command + " --weight mean").stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out pairs.csv", "overwrite an input"),
        ("--out a.csv --coded a.csv", "a file of their own"),
        ("--coded-test b.csv", "needs words"),
        ("--item ming", "--cell"),
        ("--item ming --cell FUT", "no exemplar has the cell 'FUT'"),
    ],
)
def test_bad_input_gets_one_line(run, options, message):
    refused = run(f"inflect pairs.csv {options}")
    assert (refused.exit_code, refused.stderr.count("\n")) == (2, 1)
    assert message in refused.stderr


def test_hold_out_chooses_what_leave_one_out_hides(run):
    [by_lemma], [by_form] = (
        records(run(f"inflect pairs.csv --rows 2 --json {flag}"))
        for flag in ("", "--hold-out form")
    )
    assert (by_lemma["hold_out"], by_lemma["seen_lemma"]) == ("lemma", False)
    assert (by_form["hold_out"], by_form["seen_lemma"]) == ("form", True)
    refused = run("inflect pairs.csv --test test.tsv --hold-out form")
    assert refused.exit_code == 2 and "--hold-out applies to leave-one-out" in refused.stderr
