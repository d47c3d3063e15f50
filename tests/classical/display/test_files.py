import subprocess
import sys

import pytest
from typer.testing import CliRunner

import classical
from classical import InputError
from classical.display.files import write_atomically
from qam.cli.app import app

WORDS = "onset,coda,past\na,t,x\nb,t,y\nb,k,y\n"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("lex.txt", ["circuit", "--rows", "0", "--out", "lex.txt"]),
        ("lex.html", ["classify", "--report", "lex.html"]),
        ("gangs.csv", ["classify", "--out", "."]),
        ("lex.svg", ["experiment", "variables", "--plot", "~/lex.svg"]),
    ],
)
def test_no_command_replaces_its_input(name, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / name).write_text(WORDS)
    refused = CliRunner().invoke(app, [*arguments, name, "--header", "--format", "csv"])
    assert refused.exit_code == 2
    assert "would overwrite an input" in refused.stderr
    assert (tmp_path / name).read_text() == WORDS


def test_an_input_is_spared_under_another_name_and_from_another_folder(tmp_path, monkeypatch):
    (tmp_path / "words.csv").write_text(WORDS)
    (tmp_path / "link.html").symlink_to(tmp_path / "words.csv")
    monkeypatch.chdir(tmp_path)
    study = classical.leave_one_out(classical.read("words.csv", header=True))
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(InputError, match="would overwrite an input"):
        study.write_report(tmp_path / "link.html")


def test_a_tilde_is_the_home_folder(skousen, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    classical.leave_one_out(skousen).write_tables("~/tables")
    with write_atomically("~/note.txt") as draft:
        draft.write_text("a")
    assert (tmp_path / "tables" / "gangs.csv").exists()
    assert (tmp_path / "note.txt").read_text() == "a"


KILLED_WRITER = """
import os, sys
from classical.display.files import lock_directory, reserve_draft, write_atomically
from pathlib import Path
directory = Path(sys.argv[1])
with (
    lock_directory(directory),
    write_atomically(directory / "a.csv"),
    reserve_draft(directory) as scratch,
):
    (scratch / "sheets").mkdir(parents=True)
    os._exit(0)
"""


def test_the_next_run_removes_a_killed_runs_files_and_no_others(skousen, tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path], check=True)
    assert len(list(tmp_path.glob(".*.part"))) == 2
    (tmp_path / ".download.part").write_text("my own")
    classical.leave_one_out(skousen).write_tables(tmp_path)
    assert [path.name for path in tmp_path.glob(".*")] == [".download.part"]


def test_the_draft_of_a_running_writer_is_not_removed(tmp_path):
    with write_atomically(tmp_path / "first.txt") as draft:
        draft.write_text("first")
        with write_atomically(tmp_path / "second.txt"):
            pass
    assert (tmp_path / "first.txt").read_text() == "first"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first.txt", "second.txt"]
