"""Every public Boolean option refuses text, which Python would take as true."""

import numpy as np
import pytest

import classical
import qam

PAIRS = [("walk", "walked"), ("talk", "talked")]
ITEM = "3 1 2"


def build_blueprint(data):
    return qam.blueprint(classical.pose(data, ITEM))


CALLS = [
    ("linear exclude_given", lambda data, **o: classical.classify(data, ITEM, **o)),
    ("linear exclude_given progress", lambda data, **o: classical.leave_one_out(data, **o)),
    ("linear exclude_given", lambda data, **o: classical.approximate(data, ITEM, **o)),
    ("exclude_given", lambda data, **o: classical.census(data, ITEM, **o)),
    ("linear exclude_given stratified progress", classical.cross_validate),
    ("linear exclude_given", lambda _, **o: classical.AnalogicalClassifier(**o).fit([[1]], [1])),
    ("header no_header types", lambda _, **o: classical.read("example:skousen", **o)),
    ("types", lambda data, **o: classical.Dataset.from_frame(data.to_frame(), **o)),
    ("linear spaced progress", lambda _, **o: classical.inflect(PAIRS, **o)),
    ("spaced", lambda _, **o: classical.code_words(PAIRS, **o)),
    ("header", lambda _, **o: classical.read_words(PAIRS, **o)),
    ("forms", lambda data, **o: classical.nonce_items(data, data, rating=[1] * 5, **o)),
    ("linear exclude_given uncompute", lambda data, **o: qam.estimate(data, ITEM, **o)),
    ("linear measure", lambda data, **o: qam.circuit(data, ITEM, **o)),
    ("linear exclude_given progress", qam.verify),
    ("expand", lambda data, **o: qam.draw(build_blueprint(data), **o)),
    ("expand", lambda data, **o: qam.export(build_blueprint(data), "circuit.qasm", **o)),
    ("coherent takes_shots", lambda _, **o: qam.Method("mine", print, **o)),
]


@pytest.mark.parametrize(
    ("option", "call"), [(option, call) for options, call in CALLS for option in options.split()]
)
def test_text_is_refused(skousen, option, call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(classical.InputError, match=f"`{option}=` must be True or False, not 'no'"):
        call(skousen, **{option: "no"})


@pytest.mark.parametrize(("value", "total"), [(np.True_, 7), (1, 7), (np.False_, 13), (0, 13)])
def test_numpy_booleans_and_bits_are_accepted(skousen, value, total):
    assert classical.classify(skousen, ITEM, linear=value).total == total
