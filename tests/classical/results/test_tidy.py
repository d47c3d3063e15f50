import pickle
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import classical
from classical import Dataset, InputError, LimitError
from classical.data.formats import xlsx_writer
from classical.data.formats.csv_writer import write_csv
from classical.results import scored_batch, writers
from classical.results.analogical_set import exemplar_tables
from classical.results.folder import table_writer
from classical.results.gang_tables import gang_tables

FORMATS = ["csv", "xlsx"]
TEXTS = ["=", "-", "+a", "@b", "=1+1", 'a,"b"', "00", "NA", "ʃɛ̃", "<&>", "_x0041_", "<r>a</r>"]


def load(folder, name, format, **options):
    path = folder / f"{name}.{format}"
    if format == "csv":
        return pd.read_csv(path, **options)
    return pd.read_excel(path, engine="openpyxl", **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def textual():
    data = Dataset.from_rows([["a"]] * len(TEXTS), TEXTS, labels=TEXTS, null=[])
    return classical.classify_all(data, [["a"]])


@pytest.mark.parametrize("format", FORMATS)
def test_tables_load_as_the_frames_that_python_gives(skousen, tmp_path, format):
    study = classical.leave_one_out(skousen, linear=True)
    study.write_tables(tmp_path / "new", format=format)
    for name in ("predictions", "wide", "analogical_sets", "gangs"):
        wanted = study.to_frame(name).dropna(axis="columns", how="all")
        found = load(tmp_path / "new", name, format, dtype=dict.fromkeys(skousen.variables, str))
        found = found.dropna(axis="columns", how="all")
        pd.testing.assert_frame_equal(found, wanted, check_dtype=name != "wide")
    facts = dict(load(tmp_path / "new", "settings", format, dtype=str).values)
    assert (facts["format_version"], facts["linear"], facts["nulls"]) == ("1", "True", "ignore")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.filterwarnings("ignore:Column")
def test_text_comes_back_unchanged(textual, tmp_path, format):
    textual.write_tables(tmp_path, format=format)
    back = classical.read(tmp_path / f"analogical_sets.{format}", outcome="outcome")
    assert back.column("outcome") == back.column("label") == tuple(TEXTS)


def test_no_cell_is_a_live_formula(textual, tmp_path):
    textual.write_tables(tmp_path)
    outcomes = load(tmp_path, "analogical_sets", "csv")["outcome"].tolist()
    assert outcomes[:5] == ['="="', '="-"', '="+a"', '="@b"', '="=1+1"']
    textual.write_tables(tmp_path, format="xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "analogical_sets.xlsx").active
    assert {(cell.data_type, cell.number_format) for cell in sheet["F"]} == {("s", "@")}


@pytest.mark.parametrize("format", FORMATS)
def test_big_integers_stay_exact(tmp_path, format):
    weight = 10**12 + 1
    data = Dataset.from_rows([["a"]], ["x"], weights=[weight])
    classical.classify_all(data, [["a"]]).write_tables(tmp_path, format=format)
    assert load(tmp_path, "gangs", format, dtype=str)["count"][0] == str(2 * weight**2)


def test_an_item_with_no_prediction_keeps_its_row(skousen, tmp_path):
    classical.classify_all(skousen, ["= = ="], exclude_given=True).write_tables(tmp_path)
    assert load(tmp_path, "predictions", "csv")["verdict"].tolist() == ["unpredicted"]
    assert "effect" in load(tmp_path, "gangs", "csv").columns


@pytest.mark.parametrize("format", FORMATS)
def test_an_interrupted_run_leaves_earlier_output_whole(skousen, tmp_path, format):
    classical.leave_one_out(skousen).write_tables(tmp_path, format=format)
    before, study = contents(tmp_path), classical.leave_one_out(skousen, linear=True)
    with (
        pytest.raises(KeyboardInterrupt),
        table_writer(tmp_path, study.batch, format=format) as writer,
    ):
        writer.add(writer.prepare_part(study[:1]))
        raise KeyboardInterrupt
    assert contents(tmp_path) == before


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", ["settings", "gangs", "wide"])
def test_a_users_own_file_is_never_replaced(skousen, tmp_path, name, format):
    study = classical.leave_one_out(skousen)
    study.write_tables(tmp_path, format=format)
    study.write_tables(tmp_path, format=format)
    annotated, path = load(tmp_path, name, format).assign(mine=1), tmp_path / f"{name}.{format}"
    if format == "csv":
        annotated.to_csv(path, index=False, encoding="utf-8-sig")
    else:
        annotated.to_excel(path, index=False, sheet_name=name)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name}.{format} is not a table from an earlier run"):
        study.write_tables(tmp_path, format=format)
    assert contents(tmp_path) == before


def test_tables_of_format_1_are_replaced_and_none_is_left_looking_current(skousen, tmp_path):
    header = "item,item_label,row,label,context,outcome,gang,count,effect"
    (tmp_path / "analogical_sets.csv").write_text(header + "\r\n", "utf-8-sig")
    (tmp_path / "settings.csv").write_text("setting,value\r\nformat_version,1\r\n", "utf-8-sig")
    (tmp_path / "gangs.csv").write_text("my own")
    classical.leave_one_out(skousen).write_tables(tmp_path, tables="wide")
    assert sorted(contents(tmp_path)) == ["gangs.csv", "settings.csv", "wide.csv"]


@pytest.mark.parametrize("formats", [FORMATS, FORMATS[::-1]], ids=str)
def test_a_run_replaces_the_tables_of_another_format(skousen, tmp_path, formats):
    (tmp_path / "notes.csv").write_text("my own")
    for format in formats:
        classical.leave_one_out(skousen).write_tables(tmp_path, format=format, tables="wide")
    assert sorted(contents(tmp_path)) == ["notes.csv", f"settings.{format}", f"wide.{format}"]


@pytest.mark.parametrize("format", FORMATS)
def test_a_second_run_in_the_same_directory_is_refused(skousen, tmp_path, format):
    study = classical.leave_one_out(skousen)
    with table_writer(tmp_path, study.batch, tables="gangs") as writer:
        with pytest.raises(InputError, match="another run is writing to"):
            study.write_tables(tmp_path, format=format, tables="wide")
        writer.add(writer.prepare_part(study))
    assert sorted(contents(tmp_path)) == ["gangs.csv", "settings.csv"]


def test_the_directory_never_holds_tables_of_two_runs(skousen, tmp_path, monkeypatch):
    def read_tables():
        return {item for item in contents(tmp_path).items() if not item[0].startswith(".")}

    def record_and_rename(draft, target):
        states.append(read_tables())
        draft.rename(target)

    classical.leave_one_out(skousen).write_tables(tmp_path)
    states = []
    monkeypatch.setattr(Path, "replace", record_and_rename)
    classical.leave_one_out(skousen, linear=True).write_tables(tmp_path)
    assert len(states) == 5 and all(state <= read_tables() for state in states)
    assert all("settings.csv" in dict(state) for state in states if state)


def test_workers_write_the_same_files_as_one_process(skousen, tmp_path, monkeypatch):
    monkeypatch.setattr(scored_batch, "_ITEMS_AT_ONCE", 3)
    study = classical.classify_all(skousen, skousen.take([0, 1, 2, 3, 4] * 3))

    def map_pickled(function, tasks, workers):
        function = pickle.loads(pickle.dumps(function))
        return (pickle.loads(pickle.dumps(function(task))) for task in tasks)

    for name in ("direct", "pickled"):
        study.write_tables(tmp_path / name)
        study.write_report(tmp_path / name / "report.html")
        monkeypatch.setattr(writers, "map_with_workers", map_pickled)
    assert contents(tmp_path / "direct") == contents(tmp_path / "pickled")


def test_the_wide_table_has_each_variable_and_every_outcome():
    columns = {"item": list("aabc"), "speaker": list("pppq"), "form": list("xyxz")}
    study = classical.leave_one_out(
        Dataset.from_frame(columns), within="speaker", exclude_given=False
    )
    wide = study.to_frame("wide")
    assert list(wide)[5:] == ["speaker", "item_", "p_x", "p_y", "p_z"]
    assert wide.iloc[:3, 5:].values.tolist() == [
        ["p", "a", 0, 1, 0], ["p", "a", 1, 0, 0], ["p", "b", 0.5, 0.5, 0]
    ]  # fmt: skip
    assert wide.iloc[3, 7:].isna().all()


def test_tables_made_in_bulk_are_each_items_own():
    rows = [["a", None, "c"], ["a", "b", "c"], ["d", "b", None], ["d", "b b", "c"], [None] * 3]
    study = classical.leave_one_out(Dataset.from_rows(rows, list("xxyyx"), weights=[1, 2, 3, 1, 2]))
    for table, listing in {"analogical_sets": "analogical_set", "gangs": "gangs"}.items():
        own = [row for r in study for row in getattr(r, listing).to_frame().values.tolist()]
        assert study.to_frame(table).iloc[:, 2:].values.tolist() == own
    assert gang_tables(study.breakdown, 1) == [r.gangs.table(top=1) for r in study]
    assert exemplar_tables(study.breakdown, 1) == [r.analogical_set.table(top=1) for r in study]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_openxlsx_reads_the_workbooks(tmp_path):
    outcomes = ["<=50K", "a&b", "00"]
    data = Dataset.from_rows([["a"]] * 3, outcomes)
    classical.classify_all(data, [["a"]]).write_tables(tmp_path, format="xlsx")
    script = """if (!requireNamespace("openxlsx")) quit(status = 77)
        cat(openxlsx::read.xlsx("analogical_sets.xlsx")$outcome,
            openxlsx::read.xlsx("settings.xlsx")$setting[1])"""
    ran = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True)
    if ran.returncode == 77:
        pytest.skip("openxlsx is not installed")
    assert ran.stdout.split() == [*outcomes, "format_version"]


def test_a_table_too_long_for_a_sheet_is_refused(textual, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "MAX_ROWS", 30)
    with pytest.raises(LimitError, match="write CSV"):
        classical.leave_one_out(textual.batch.data, exclude_given=False).write_tables(
            tmp_path, format="xlsx"
        )
    assert contents(tmp_path) == {}


def test_a_frame_is_written_with_the_same_care(tmp_path):
    frame = pd.DataFrame({"-ed": ["+a", None], "n": [2**70, 1], "p": [0.5, None], "won": True})
    write_csv(frame, tmp_path / "frame.csv")
    assert (tmp_path / "frame.csv").read_text("utf-8-sig").splitlines() == [
        '"=""-ed""",n,p,won',
        f'"=""+a""",{2**70},0.5,TRUE',
        ",1,,TRUE",
    ]
