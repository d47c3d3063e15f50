import json

import pytest

from classical import InputError
from classical.extras import import_extra


def test_an_installed_extra_is_imported():
    assert import_extra("json", extra="text", purpose="Parsing") is json


def test_a_missing_extra_gives_the_command_that_installs_it():
    with pytest.raises(InputError, match=r'--backend needs absent_library.*pip install "\.\[ibm]"'):
        import_extra("absent_library.part", extra="ibm", purpose="--backend")
