from pathlib import Path

import nbformat
import pytest

from scripts.run_notebooks import executed

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def figures(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws_the_figures_that_it_stores(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    assert figures(executed(path)) == figures(nbformat.read(path, as_version=4)) > 0
