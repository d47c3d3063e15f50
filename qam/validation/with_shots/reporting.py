"""The report of a validation: its summary, its plot, and each item's figures and explanation."""

from functools import partial
from pathlib import Path

from classical.display.figures import axes_for
from classical.display.files import PathName
from classical.display.page import PLOTTED_ITEMS, page_writer, plot_html, tables_html
from classical.display.wording import TOP, shown_context
from classical.results.analogical_set import AnalogicalSet
from classical.results.bars import plot_probabilities
from classical.results.breakdown import break_down
from classical.results.report import explanation_html, settings_html
from qam.validation.with_shots.result import Validation
from qam.validation.with_shots.summary import checks_text, distance_cells, run_settings

_COLUMNS = ("item", "name", "exact winner", "estimated winner", "distance", "no oracle", "checks")


def write_report(validation: Validation, path: PathName, *, top: int = TOP) -> None:
    """Write a validation as one HTML page that loads nothing.

    Args:
        validation: The result of `qam.validate`.
        path: The page's file, ending in .html. It may not be one that data was read from.
        top: The rows to show in each long table, or 0 for all.

    Example:
        >>> import classical, qam
        >>> data = classical.read("example:skousen")
        >>> qam.write_report(qam.validate(data, item="3 1 2", epsilon=0.1), "check.html")
    """
    first, plotted = validation[0], len(validation) <= PLOTTED_ITEMS
    title = f"Circuits against exact values on {Path(first.problem.data.layout.source).name}"
    aim = {"shots a run": validation.shots} if validation.shots else {"epsilon": validation.epsilon}
    asked = aim | {"confidence": validation.confidence, "seed": validation.seed}
    settings = asked | run_settings(validation.items)
    with page_writer(path, title, _COLUMNS, len(validation)) as page:
        page.summary += [
            validation.summary().html(),
            plot_html(lambda: validation.plot(axes_for(None, 5.5, 5.5))),
            settings_html(first.problem, len(validation), settings),
        ]
        for item in validation:
            problem = item.problem
            cells = [
                str(problem.position),
                problem.label or shown_context(problem.values),
                ", ".join(item.winners),
                ", ".join(item.estimate.winners),
                *distance_cells(item),
                checks_text(item),
            ]
            draw = partial(plot_probabilities, item, item.estimate, top=top)
            exemplars = AnalogicalSet(break_down([problem], item.exact.effort))
            reasons = explanation_html(exemplars, top=top, plotted=plotted)
            html = tables_html(item) + (plot_html(draw) if plotted else "") + reasons
            facets = {"missed check": item.missed}
            page.add_item(cells, "missed" if item.missed else "hold", html, facets)
