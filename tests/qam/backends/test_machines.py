import pytest
from qiskit import generate_preset_pass_manager
from qiskit.primitives import BackendSamplerV2, StatevectorEstimator
from qiskit.providers.basic_provider import BasicSimulator
from qiskit.providers.fake_provider import GenericBackendV2
from qiskit.transpiler import CouplingMap, PassManager
from qiskit_aer import AerSimulator
from qiskit_aer.noise import NoiseModel, depolarizing_error
from qiskit_aer.primitives import SamplerV2

import qam
from classical import InputError, LimitError
from qam.backends import memory, qiskit_backends

EXACT = {"e": 4 / 13, "r": 9 / 13}


def test_a_long_simulation_gives_the_same_counts_in_a_process_of_its_own(skousen, monkeypatch):
    here = qam.estimate(skousen, "3 1 2", shots=500, noise=0.01, seed=1)
    monkeypatch.setattr(qiskit_backends, "_LONG_WORK", 0)
    apart = qam.estimate(skousen, "3 1 2", shots=500, noise=0.01, seed=1)
    assert apart.to_dict() == here.to_dict()


@pytest.mark.parametrize("way", [{}, {"circuit": "split"}, {"method": "amplitude"}], ids=str)
def test_the_filter_removes_much_of_the_noise(skousen, way):
    found = qam.homogeneity(skousen, "3 1 2", noise=(0.001, 0.08), epsilon=0.02, seed=1, **way)
    assert 0.05 < found.filtered.dropped < 0.6
    assert "shot noise alone" in str(found)
    assert "classical check" in " ".join(found.to_dict()["notes"])
    if not way.get("method"):
        assert abs(found.filtered.homogeneous - 0.75) < abs(found.homogeneous - 0.75)
        assert found.filtered.verdicts["101"] == (False, False)


def test_noise_biases_the_raw_estimate_which_never_claims_that_its_intervals_hold(skousen):
    quiet, noisy = (qam.estimate(skousen, "3 1 2", noise=rate, seed=1) for rate in (0, 0.05))
    assert quiet.filtered.dropped == 0
    assert quiet.filtered.probabilities == quiet.probabilities
    assert not noisy.intervals["e"].covers(4 / 13)
    assert noisy.filtered.accepted < noisy.accepted
    assert "hold" not in str(noisy) + str(noisy.filtered)
    assert "hold together" in str(qam.estimate(skousen, "3 1 2", shots=10))


def model_on(gate):
    model = NoiseModel()
    model.add_all_qubit_quantum_error(depolarizing_error(0.05, 2), gate)
    return model


@pytest.mark.parametrize("basis", [None, ["cz", "sx", "rz", "x"], ["ccx", "cx", "h", "ry", "x"]])
@pytest.mark.parametrize(
    "where",
    [
        {"noise": 0.05},
        {"noise": model_on("cx")},
        {"noise": model_on("cz")},
        {"backend": AerSimulator(noise_model=model_on("cz"))},
        {
            "backend": AerSimulator(
                noise_model=model_on("cz"), coupling_map=CouplingMap.from_line(6)
            )
        },
        {"sampler": SamplerV2(options={"backend_options": {"noise_model": model_on("cz")}})},
        {"sampler": SamplerV2(options={"run_options": {"noise_model": model_on("ecr")}})},
        {"sampler": SamplerV2.from_backend(AerSimulator(noise_model=model_on("ecr")))},
        {
            "sampler": BackendSamplerV2(
                backend=AerSimulator(), options={"run_options": {"noise_model": model_on("cz")}}
            )
        },
    ],
)
def test_noise_reaches_the_gates_that_run(skousen, where, basis):
    pass_manager = basis and generate_preset_pass_manager(1, basis_gates=basis)
    found = qam.estimate(skousen, "3 1 2", shots=500, pass_manager=pass_manager, seed=1, **where)
    assert found.filtered.dropped > 0.15


def test_a_model_of_a_devices_pairs_is_not_dodged_by_other_pairs(skousen):
    model = NoiseModel()
    for qubit in range(5):
        model.add_quantum_error(depolarizing_error(0.01, 2), "cx", [qubit, qubit + 1])
    everywhere = NoiseModel()
    everywhere.add_all_qubit_quantum_error(depolarizing_error(0.01, 2), "cx")
    line, free = (qam.estimate(skousen, "3 1 2", noise=m, seed=1) for m in (model, everywhere))
    assert line.filtered.dropped > free.filtered.dropped > 0


@pytest.mark.parametrize(
    ("backend", "simulator"),
    [
        (AerSimulator(method="matrix_product_state"), "aer"),
        (AerSimulator(basis_gates=["cz", "sx", "rz"]), "aer"),
        (BasicSimulator(), "basic_simulator"),
    ],
)
def test_a_configured_backend_runs_the_circuits(skousen, backend, simulator):
    first, again = (
        qam.estimate(skousen, "3 1 2", shots=999, backend=backend, seed=1) for _ in "12"
    )
    assert first.probabilities == pytest.approx(EXACT, abs=0.07)
    assert (first.simulator, first.to_dict()) == (simulator, again.to_dict())


def test_circuits_are_cut_and_transpiled_for_a_device(skousen):
    device = GenericBackendV2(5, seed=1)
    found = qam.estimate(skousen, "3 1 2", backend=device, shots=3000, seed=1)
    assert found.circuit == "split" and found.filtered.dropped > 0
    assert found.filtered.probabilities == pytest.approx(EXACT, abs=0.06)
    with pytest.raises(LimitError, match="the device has 5"):
        qam.estimate(skousen, "3 1 2", backend=device, circuit="uniform")


def test_ibms_fake_devices_go_by_name_or_as_objects(skousen):
    provider = pytest.importorskip("qiskit_ibm_runtime.fake_provider")
    by_name, by_object = (
        qam.estimate(skousen, "3 1 2", backend=device, shots=300, seed=1)
        for device in ("nairobi", provider.FakeNairobiV2())
    )
    assert by_name.to_dict() == by_object.to_dict() and "fake_nairobi" in by_name.noise
    with pytest.raises(InputError, match=r"no fake device 'atlantis'.*manila"):
        qam.estimate(skousen, "3 1 2", backend="atlantis")


@pytest.mark.parametrize(
    ("option", "wrong"),
    [
        *(("noise", rate) for rate in (-0.1, 2, "0.1", (0.1, 0.1, 0.1), float("nan"), True)),
        ("noise", AerSimulator()),
        ("backend", NoiseModel()),
        ("backend", AerSimulator),
        ("sampler", AerSimulator()),
        ("sampler", lambda seed: seed),
        ("sampler", PassManager()),
        ("sampler", StatevectorEstimator()),
        ("pass_manager", "level 3"),
        ("pass_manager", AerSimulator()),
        ("pass_manager", PassManager),
        ("simulator", "qasm"),
        ("method", 3),
        ("options", {"shots": 10}),
    ],
)
def test_the_wrong_kind_of_object_is_refused(skousen, option, wrong):
    with pytest.raises(InputError, match=option):
        qam.estimate(skousen, "3 1 2", **{option: wrong})


def test_the_memory_check_allows_for_a_density_matrix(skousen, monkeypatch):
    monkeypatch.setattr(memory, "get_available_memory", lambda: 1_000_000)
    assert qam.estimate(skousen, "3 1 2", circuit="uniform", shots=2000).qubits == 10
    with pytest.raises(LimitError, match=r"10 qubits \(0.0156 GiB to simulate\)"):
        qam.estimate(skousen, "3 1 2", circuit="uniform", shots=2000, noise=0.01)


@pytest.mark.parametrize(
    "truncation",
    [
        {"matrix_product_state_max_bond_dimension": 2},
        {"matrix_product_state_truncation_threshold": 0.2},
    ],
    ids=str,
)
@pytest.mark.parametrize("as_sampler", [False, True])
def test_a_truncating_simulator_is_reported_as_inexact(skousen, truncation, as_sampler):
    simulator = AerSimulator(method="matrix_product_state", **truncation)
    options = (
        {"sampler": SamplerV2.from_backend(simulator)} if as_sampler else {"backend": simulator}
    )
    estimate = qam.estimate(skousen, "3 1 2", circuit="uniform", shots=2000, seed=1, **options)
    [option_name] = truncation
    assert f"truncated state ({option_name}=" in estimate.to_dict()["noise"]
    assert "may miss the true values" in str(estimate) and "hold together" not in str(estimate)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "matrix_product_state"},
        {"method": "statevector", "matrix_product_state_max_bond_dimension": 2},
    ],
)
def test_a_simulator_that_does_not_truncate_is_noiseless(skousen, options):
    assert qam.estimate(skousen, "3 1 2", backend=AerSimulator(**options), shots=10).noise is None


def test_a_missing_gpu_is_an_input_error(skousen):
    if "GPU" in AerSimulator().available_devices():
        pytest.skip("this machine has a GPU")
    with pytest.raises(InputError, match=r'"GPU" is not supported on this system$'):
        qam.estimate(skousen, "3 1 2", backend=AerSimulator(device="GPU"))


def test_a_noise_model_on_gates_that_the_device_lacks_is_refused(skousen):
    device = GenericBackendV2(6, basis_gates=["cx", "rz", "sx", "x", "id"], seed=1)
    simulator = AerSimulator.from_backend(device, noise_model=model_on("cz"))
    with pytest.raises(InputError, match=r"errors on cz, and .* runs cx"):
        qam.estimate(skousen, "3 1 2", backend=simulator)
