import gc
import os
import signal
import threading
import weakref
from collections import Counter

import numpy as np
import pytest
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import StatePreparation
from scipy.stats import chi2

import classical
import qam
from qam.backends.requests import Request
from qam.backends.symbolic import diagrams, paths, simulation
from qam.backends.symbolic.simulation import Simulation, SymbolicSimulator, shots_on_vectors
from qam.circuits.folding import without_inputs
from qam.circuits.steps import equal_to, ones
from tests.simulation import probabilities, random_data

KINDS = ["homogeneity", "uniform", "anchored", "split", "direct"]


def small(kind, **settings):
    data, item = random_data(3, 4, outcomes="xy", seed=3, weights=[1, 2, 1, 3])
    return without_inputs(qam.blueprint(classical.pose(data, item, **settings), kind))


def marked_in(built):
    return built.marked() if hasattr(built, "marked") else [ones(built.registers["homogeneous"])]


def own(circuit):
    """Any circuit as a blueprint. How its shots are read does not matter here."""
    circuit = circuit.copy()
    circuit.add_register(QuantumRegister(1, "flag"), QuantumRegister(1, "head"))
    return qam.from_circuit(circuit, accept="flag", index="head", outcomes=["x"], weight=1)


def assert_same_state(built, expected):
    state, qubits = Simulation(built), range(built.register_qubits)
    possible = np.flatnonzero(expected > 1e-14)
    found = [state.probability([equal_to(qubits, int(number))]) for number in possible]
    assert found == pytest.approx(expected[possible], abs=1e-11)


def assert_drawn_from(counts, expected):
    assert all(expected[state] > 1e-14 for state in counts)
    seen = np.bincount(list(counts), list(counts.values()), len(expected))
    due = expected * seen.sum()
    common = due >= 5
    surprise = ((seen - due)[common] ** 2 / due[common]).sum()
    assert chi2.sf(surprise, common.sum()) > 1e-4


def shots_of(built, shots, **request):
    [counts] = SymbolicSimulator().run([Request(built, shots, **request)], np.random.default_rng(1))
    assert sum(counts.values()) == shots
    return counts


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("linear", [False, True])
def test_every_kind_of_circuit_has_the_state_that_aer_finds(kind, linear):
    built = small(kind, linear=linear)
    expected = probabilities(built.circuit())
    assert_same_state(built, expected)
    assert_drawn_from(shots_of(built, 20_000), expected)
    assert_drawn_from(shots_on_vectors(built, 20_000, np.random.default_rng(1)), expected)


@pytest.mark.parametrize("kind", ["homogeneity", "uniform", "anchored", "direct"])
@pytest.mark.parametrize("rounds", [1, 3])
def test_ideal_rounds_give_the_shots_of_real_rounds(kind, rounds):
    built = small(kind, linear=kind == "direct")
    marked = built.marked("x") if kind == "anchored" else marked_in(built)
    expected = probabilities(built.amplified(rounds, marked).circuit())
    assert_drawn_from(shots_of(built, 20_000, rounds=rounds, marked=tuple(marked)), expected)


def test_forced_coins_may_be_weighed_a_few_anchors_at_a_time(monkeypatch):
    data, item = random_data(5, 9, seed=1)
    built = qam.blueprint(classical.pose(data, item), "anchored")
    assert len(built.outcomes) > 2
    monkeypatch.setattr(paths, "_CHANCES_AT_ONCE", 1)
    expected = probabilities(built.amplified(1, built.marked()).circuit())
    assert_drawn_from(shots_of(built, 600, rounds=1, marked=tuple(built.marked())), expected)


def test_a_billion_rounds_reach_a_state_that_no_plain_shot_would():
    circuit = QuantumCircuit(60)
    circuit.h(range(60))
    rounds = round(np.pi / 4 * 2**30)
    counts = shots_of(own(circuit), 100, rounds=rounds, marked=(ones(range(60)),))
    assert counts == {2**60 - 1: 100}


def test_only_the_wanted_qubits_are_read():
    built = small("anchored")
    flag = built.registers["homogeneous"][0]
    assert set(shots_of(built, 500, wanted=(flag,))) == {0, 1 << flag}


def test_small_batches_repeat_no_shot():
    circuit = QuantumCircuit(70)
    circuit.h(range(70))
    batches = SymbolicSimulator().run([Request(own(circuit), 7)] * 100, np.random.default_rng(1))
    assert len(sum(batches, Counter())) == 700


def random_circuit(generator):
    circuit = QuantumCircuit(4)
    gates = [("h", 0, 1), ("ry", 1, 1), ("rz", 1, 1), ("y", 0, 1), ("t", 0, 1), ("cx", 0, 2)]
    gates += [("cry", 1, 2), ("ccx", 0, 3), ("rccx", 0, 3), ("cz", 0, 2), ("swap", 0, 2)]
    for choice in generator.integers(len(gates), size=9):
        name, angles, width = gates[choice]
        getattr(circuit, name)(
            *generator.uniform(0, 6, angles), *generator.permutation(4)[:width].tolist()
        )
    return circuit


def test_any_circuit_is_either_refused_or_right():
    generator, ran = np.random.default_rng(0), 0
    for _ in range(120):
        circuit = random_circuit(generator)
        try:
            assert_same_state(own(circuit), probabilities(circuit.decompose(["cry", "swap"])))
            ran += 1
        except classical.InputError as error:
            assert 'simulator="aer"' in str(error)
    assert 30 < ran < 120


@pytest.mark.parametrize("ancillas", [0, None])
def test_a_circuit_runs_from_its_elementary_gates_too(skousen, ancillas):
    built = qam.blueprint(classical.pose(skousen, "3 1 2"), "uniform", ancillas=ancillas)
    again = qam.from_circuit(
        built.circuit(), accept="contained", index="head", outcomes="e", weight=1
    )
    assert_same_state(again, probabilities(built.circuit()))


def test_a_prepared_register_keeps_its_probabilities():
    circuit = QuantumCircuit(3)
    circuit.append(StatePreparation(np.sqrt([0.1, 0, 0.2, 0.7])), [2, 0])
    circuit.cx(0, 1)
    expected = np.zeros(8)
    expected[[0b000, 0b011, 0b111]] = 0.1, 0.2, 0.7
    assert_same_state(own(circuit), expected)
    assert_drawn_from(shots_of(own(circuit), 5000), expected)


@pytest.mark.parametrize("last", [0, 1])
def test_interference_is_refused_even_for_one_shot(last):
    circuit = QuantumCircuit(2)
    circuit.h(0)
    circuit.cx(0, 1)
    circuit.cx(last, 1 - last)  # The random bit ends on this qubit alone.
    circuit.h(last)
    for seed in range(4):
        with pytest.raises(classical.InputError, match=f"rotates qubit {last} after"):
            shots_on_vectors(own(circuit), 1, np.random.default_rng(seed))


@pytest.fixture(scope="module")
def tangled():
    """Its flag is the parity of many products of random bits, which has no small diagram."""
    circuit, generator = QuantumCircuit(101), np.random.default_rng(0)
    circuit.h(range(100))
    pairs = [generator.permutation(100)[:2].tolist() for _ in range(600)]
    for pair in pairs:
        circuit.ccx(*pair, 100)
    return own(circuit), pairs


def test_large_diagrams_are_refused_and_plain_shots_need_none(tangled, monkeypatch):
    built, pairs = tangled
    monkeypatch.setattr(simulation, "MAX_NODES", 20_000)
    with pytest.raises(classical.LimitError, match="limit of 20,000 nodes"):
        shots_of(built, 10, rounds=1, marked=(ones([100]),))
    for state in shots_of(built, 50):
        assert state >> 100 == sum(state >> a & state >> b & 1 for a, b in pairs) % 2


def test_ctrl_c_is_heard_while_diagrams_grow(tangled):
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            Simulation(tangled[0])
    finally:
        timer.cancel()


@pytest.mark.parametrize("run", [qam.estimate_all, qam.homogeneity_all, qam.verify_all])
def test_split_circuits_keep_one_diagram_manager_at_a_time(run, monkeypatch):
    live_diagrams, live_counts = weakref.WeakSet(), []

    def create_diagrams(*arguments):
        created = diagrams.Diagrams(*arguments)
        live_diagrams.add(created)
        live_counts.append(len(live_diagrams))
        return created

    monkeypatch.setattr(simulation, "Diagrams", create_diagrams)
    batch = classical.pose_all(classical.read("example:english-past"), rows=range(8))
    options = {} if run is qam.verify_all else {"simulator": "symbolic", "shots": 200, "seed": 1}
    gc.disable()
    try:
        assert len(list(run(batch, circuit="split", jobs=1, **options))) == 8
    finally:
        gc.enable()
    assert max(live_counts, default=0) <= 1


def test_without_address_space_rounds_are_refused_and_plain_shots_run(skousen, monkeypatch):
    monkeypatch.setattr(diagrams, "get_free_address_space", lambda: 100 << 20)
    with pytest.raises(classical.LimitError, match=r"100 MiB left.*ulimit"):
        qam.estimate(skousen, "3 1 2", simulator="symbolic", method="amplitude")
    estimate = qam.estimate(skousen, "3 1 2", simulator="symbolic", seed=1)
    assert estimate.intervals["e"].covers(4 / 13)
