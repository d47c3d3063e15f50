import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from qiskit import ClassicalRegister, QuantumCircuit, generate_preset_pass_manager
from qiskit.converters import circuit_to_dag, dag_to_circuit
from qiskit.primitives import BackendSamplerV2, StatevectorSampler
from qiskit.providers.fake_provider import GenericBackendV2
from qiskit.transpiler import PassManager, TransformationPass
from qiskit_aer import AerSimulator
from qiskit_aer.primitives import SamplerV2

import classical
import qam
from classical import InputError
from qam.backends.requests import Request
from qam.backends.samplers import plan_jobs
from qam.backends.session import Session

EXACT = {"e": 4 / 13, "r": 9 / 13}


class Recording:
    """A sampler that notes its jobs, and loses those whose numbers are `failing`."""

    def __init__(self, failing=()):
        self.shots = self.oracle_calls = 0
        self.events, self.failing = [], failing

    def run(self, pubs):
        number = self.events.count("submitted")
        self.events.append("submitted")
        return RecordedJob(self, pubs, number)


class RecordedJob:
    def __init__(self, sampler, pubs, number):
        self.sampler, self.pubs, self.number = sampler, pubs, number

    def result(self):
        self.sampler.events.append("awaited")
        if self.number in self.sampler.failing:
            raise RuntimeError("the fridge warmed up")
        for circuit, _, shots in self.pubs:
            # In the worked example's uniform circuit, each oracle has one CX onto this flag.
            [[flag]] = (r for r in circuit.qregs if r.name == "homogeneous")
            oracles = sum(g.name == "cx" and g.qubits[1] == flag for g in circuit.data)
            self.sampler.shots += shots
            self.sampler.oracle_calls += shots * oracles
        return SamplerV2(seed=self.number * 10**6).run(self.pubs).result()


@pytest.mark.parametrize("method", ["sample", "amplify", "amplitude"])
def test_the_cost_is_what_the_sampler_ran(skousen, method):
    sampler = Recording()
    options = {"circuit": "uniform", "method": method, "epsilon": 0.05, "seed": 1}
    found = qam.estimate(skousen, "3 1 2", sampler=sampler, **options)
    assert (found.shots, found.oracle_calls) == (sampler.shots, sampler.oracle_calls)
    assert found.jobs == sampler.events.count("submitted") < 25
    assert f"in {found.jobs} jobs" in str(found)
    assert found.probabilities == pytest.approx(EXACT, abs=0.06)
    # With no faulty shot, there is no second run for the filter.
    assert (found.filtered.dropped, found.filtered.probabilities) == (0, found.probabilities)


@given(st.lists(st.integers(1, 3_000_000), min_size=1, max_size=30))
def test_jobs_keep_to_runtimes_limit_and_waste_little(shots):
    jobs = plan_jobs(shots)
    given = np.bincount([place for job in jobs for place in job.places]) * jobs[0].shots
    assert (given >= shots).all() and given.sum() <= 1.2 * sum(shots)
    assert all(len(job.places) * (job.shots + 64) <= 10**7 for job in jobs)
    assert len(jobs) <= 1 + given.sum() // 4_000_000


def test_a_batchs_jobs_are_all_submitted_before_any_is_awaited(skousen, monkeypatch):
    monkeypatch.setattr("qam.backends.samplers._EXECUTIONS_PER_JOB", 200)
    monkeypatch.setattr("qam.backends.samplers._SHOTS_PER_CIRCUIT", 100)
    sampler = Recording()
    assert qam.estimate(skousen, "3 1 2", shots=300, sampler=sampler).shots == 300
    assert sampler.events == ["submitted"] * 3 + ["awaited"] * 3


def test_a_failed_job_is_submitted_again(skousen):
    sampler = Recording(failing=[1])
    found = qam.estimate(skousen, "3 1 2", epsilon=0.03, sampler=sampler)
    assert (found.stopped, found.shots) == (None, sampler.shots)
    assert found.intervals["e"].half_width <= 0.03


@pytest.mark.parametrize("way", [{}, {"circuit": "split"}, {"method": "amplitude"}], ids=str)
def test_the_shots_before_a_lost_job_still_give_an_estimate(skousen, way):
    sampler = Recording(failing=range(1, 99))
    found = qam.estimate(skousen, "3 1 2", sampler=sampler, seed=1, **way)
    assert found.shots > 0 and 0.01 < found.intervals["e"].half_width < 0.4
    assert found.intervals["e"].covers(4 / 13)
    assert "the fridge warmed up" in found.to_dict()["stopped"] and "stopped short" in str(found)


def test_a_sampler_that_runs_nothing_is_an_error(skousen):
    with pytest.raises(classical.AMError, match="the fridge warmed up"):
        qam.estimate(skousen, "3 1 2", sampler=Recording(failing=range(9)))


@pytest.mark.parametrize("seed", [7, None])
@pytest.mark.parametrize("kind", [StatevectorSampler, SamplerV2, None])
def test_runs_never_share_random_numbers_and_a_seed_repeats_them(skousen, kind, seed):
    sampler = kind and kind(seed=seed)
    request = Request(qam.blueprint(classical.pose(skousen, "3 1 2"), "homogeneity"), 500)

    def runs():
        session = Session(qam.Options(sampler=sampler), np.random.default_rng(1))
        found = [*session.run([request] * 2), *session.run([request])]
        return [tuple(counts.counts) for counts in found]

    assert len(set(runs())) == 3 and runs() == runs()
    assert sampler is None or sampler.seed == seed


def test_a_seed_that_cannot_be_changed_is_refused(skousen):
    sampler = BackendSamplerV2(backend=AerSimulator(), options={"seed_simulator": 1})
    with pytest.raises(InputError, match="function from a seed"):
        qam.estimate(skousen, "3 1 2", sampler=sampler)


def test_aers_sampler_of_a_device_gives_that_devices_noisy_shots(skousen):
    device = GenericBackendV2(6, seed=1)
    samplers = [
        SamplerV2.from_backend(device),
        SamplerV2.from_backend(device, seed=1),
        lambda seed: SamplerV2.from_backend(device, seed=seed),
    ]
    first, *others = (
        qam.estimate(skousen, "3 1 2", shots=2000, sampler=sampler, seed=1) for sampler in samplers
    )
    assert all(other.to_dict() == first.to_dict() for other in others)
    assert first.filtered.dropped > 0
    assert first.filtered.probabilities == pytest.approx(EXACT, abs=0.05)


class AddsARegisterFirst(TransformationPass):
    def run(self, dag):
        circuit = dag_to_circuit(dag)
        wider = QuantumCircuit(*circuit.qregs, ClassicalRegister(1, "herald"), *circuit.cregs)
        return circuit_to_dag(wider.compose(circuit, clbits=circuit.clbits))


@pytest.mark.parametrize("where", [{}, {"noise": 0}, {"sampler": StatevectorSampler()}])
def test_registers_are_read_by_name(skousen, where):
    pass_manager = PassManager([AddsARegisterFirst()])
    found = qam.estimate(skousen, "3 1 2", epsilon=0.02, pass_manager=pass_manager, seed=1, **where)
    assert found.probabilities == pytest.approx(EXACT, abs=0.03)


class TestRuntime:
    """IBM's own sampler, in its local mode on a fake device."""

    @pytest.fixture
    def runtime(self):
        return pytest.importorskip("qiskit_ibm_runtime")

    @pytest.fixture
    def device(self, runtime):
        return pytest.importorskip("qiskit_ibm_runtime.fake_provider").FakeNairobiV2()

    def test_an_executor_is_refused_as_a_sampler(self, skousen, runtime, device):
        executor = runtime.Executor(device)
        for sampler in (executor, lambda seed: executor):
            with pytest.raises(InputError, match=r"`sampler=`.* SamplerV2.*Executor"):
                qam.estimate(skousen, "3 1 2", sampler=sampler)

    def test_a_real_verb_is_cut_to_the_device_and_runs_as_one_job(self, runtime, device):
        [problem] = classical.pose_all(classical.read("example:english-past"), rows=[400])
        found = qam.estimate_problem(
            problem,
            shots=60,
            sampler=runtime.SamplerV2(device),
            pass_manager=generate_preset_pass_manager(1, device, seed_transpiler=1),
            seed=1,
        )
        assert (found.circuit, found.shots) == ("split", 60)
        assert found.qubits <= 7 and found.jobs <= 2 < found.circuits

    @pytest.mark.parametrize(("circuit", "shots"), [("anchored", 128), ("split", 100)])
    def test_twirling_returns_more_shots(self, skousen, runtime, device, circuit, shots):
        def twirling(seed):
            options = {"twirling": {"enable_measure": True}, "simulator": {"seed_simulator": seed}}
            return runtime.SamplerV2(device, options)

        found = qam.estimate(skousen, "3 1 2", circuit=circuit, shots=100, sampler=twirling, seed=1)
        assert (found.shots, found.winners) == (shots, ("r",))
