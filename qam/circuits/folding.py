"""Takes a circuit's classical inputs out of its state, as a compiler folds constants."""

from dataclasses import replace

from qam.circuits.blueprints import Blueprint
from qam.circuits.steps import Block, Flip, Step


def without_inputs[B: Blueprint](blueprint: B) -> B:
    """The same circuit without its input registers, which only ever control.

    A gate whose control on an input fails is dropped, and one whose control holds loses that
    control. Every other qubit keeps its place and its state. Each input qubit that goes halves
    the work of simulating a state vector.
    """
    if not blueprint.inputs:
        return blueprint
    loading, *blocks = blueprint.blocks
    inputs = set(blueprint.inputs)
    loaded = {qubit for step in loading.steps if isinstance(step, Flip) for qubit in step.targets}

    def folded(block: Block) -> Block:
        steps: list[Step] = []
        for step in block.steps:
            if not isinstance(step, Flip):
                steps.append(step)
            elif all(value == (q in loaded) for q, value in step.controls if q in inputs):
                others = tuple(control for control in step.controls if control[0] not in inputs)
                steps.append(Flip(step.targets, others))
        return replace(block, steps=tuple(steps))

    registers = {name: own for name, own in blueprint.registers.items() if own.start < min(inputs)}
    return replace(blueprint, registers=registers, blocks=tuple(map(folded, blocks)), inputs=())
