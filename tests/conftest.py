import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from classical import Dataset

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell starts a background job with SIGINT ignored, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets and reference scores, which the project does not ship."""
    folder = Path(os.environ.get("QAM_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip("the public data sets are absent; set QAM_SHARED to their folder")
    return folder


@pytest.fixture(scope="session")
def skousen():
    """The worked example, whose item is 3 1 2."""
    return Dataset.from_rows(map(list, ["310", "032", "210", "212", "311"]), list("errrr"))


@pytest.fixture(scope="session")
def awkward():
    """Values that HTML, Rich, Matplotlib or a spreadsheet would like to interpret."""
    outcomes = ["<script>document.title='ran'</script>", "[bold]", "$x$", "$\\bad$", "_ʃɛ̃"]
    rows = [["</noscript>", "$x$", value] for value in "abcde"]
    return Dataset.from_rows(rows, outcomes, labels=[f"<b>{name}" for name in outcomes])
