"""`qam estimate`: outcome probabilities from circuits."""

from typing import Annotated

from typer import Option

from qam.cli.commands import command, print_json, show
from qam.cli.inputs import ItemOptions, Json
from qam.cli.reading import DataOptions
from qam.cli.running import RunOptions


@command
def estimate(
    source: DataOptions,
    items: ItemOptions,
    run: RunOptions,
    analogical_set: Annotated[
        bool, Option("--analogical-set", help="Also estimate each exemplar's analogical effect.")
    ] = False,
    json: Json = False,
) -> None:
    """Estimate outcome probabilities from circuits, with intervals."""
    from qam.estimation import estimate_all

    for result in estimate_all(items.pose(source), **run.keywords()):
        if json:
            print_json(result.to_dict() | ({"effects": result.effects} if analogical_set else {}))
        else:
            show(result, *([result.effects_table()] if analogical_set else []))
