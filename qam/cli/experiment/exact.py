"""The commands for the exact studies that need no folds."""

from typing import Annotated, Any

from typer import Option

import classical
from classical.errors import InputError
from classical.experiments import choices
from qam.cli.commands import command
from qam.cli.experiment.running import BY, Confidence, StudyOptions, numbers
from qam.cli.inputs import ItemOptions, Seed
from qam.cli.reading import DataOptions
from qam.cli.word_files import Columns, WordOptions

Frequency = Annotated[
    str | None,
    Option(
        metavar="COL", help="A column of frequencies, and no variable.", show_default="the weights"
    ),
]


@command
def memory(
    source: DataOptions,
    items: ItemOptions,
    run: StudyOptions,
    remember: Annotated[
        list[str] | None,
        Option(
            metavar="P,P,...", help="The chance of remembering an exemplar.", show_default="0.5"
        ),
    ] = None,
    repeats: Annotated[int, Option(help="Memories drawn for each item.")] = 100,
    draw: Annotated[
        choices.Draw | None,
        Option(
            help="Draw a memory for each item, or one for a whole repeat, which is quicker.",
            show_default="item, but repeat for a corpus's table by item",
        ),
    ] = None,
    by: Annotated[choices.MemoryBy, BY] = "item",
    seed: Seed = None,
) -> None:
    """Imperfect memory: the mean and spread of each probability."""
    run.conduct(
        classical.imperfect_memory,
        source,
        items,
        remember=numbers("--remember", remember, float) or 0.5,
        repeats=repeats,
        draw=draw,
        by=by,
        seed=seed,
    )


@command
def acquisition(
    source: DataOptions,
    items: ItemOptions,
    run: StudyOptions,
    order: Annotated[choices.Order, Option(help="The order of learning.")] = "file",
    frequency: Frequency = None,
    sizes: Annotated[list[str] | None, Option(metavar="N,N,...", help="Lexicon sizes.")] = None,
    steps: Annotated[int, Option(help="How many sizes, without --sizes.")] = 10,
    repeats: Annotated[int | None, Option(help="Random orders drawn.", show_default="10")] = None,
    regular: Annotated[
        str | None,
        Option(metavar="OUTCOME", help="The regular outcome.", show_default="the commonest"),
    ] = None,
    by: Annotated[choices.AcquisitionBy, BY] = "size",
    seed: Seed = None,
) -> None:
    """Accuracy and error types as the lexicon grows."""
    run.conduct(
        classical.acquisition,
        source,
        items,
        order=order,
        frequency=frequency,
        sizes=numbers("--sizes", sizes, int),
        steps=steps,
        repeats=repeats,
        regular=regular,
        by=by,
        seed=seed,
    )


@command
def frequency(
    source: DataOptions,
    items: ItemOptions,
    run: StudyOptions,
    frequency: Frequency = None,
    bands: Annotated[int, Option(help="How many bands, of about equal size.")] = 3,
    edges: Annotated[
        list[str] | None,
        Option(metavar="F,F,...", help="The frequencies at which a new band starts."),
    ] = None,
    by: Annotated[choices.FrequencyBy, BY] = "band",
    seed: Seed = None,
) -> None:
    """Type against token frequency, and frequency bands."""
    run.conduct(
        classical.frequency_effects,
        source,
        items,
        frequency=frequency,
        bands=bands,
        edges=numbers("--edges", edges, float),
        by=by,
        seed=seed,
    )


@command
def variables(
    source: DataOptions, items: ItemOptions, run: StudyOptions, seed: Seed = None
) -> None:
    """The effect of dropping each variable."""
    run.conduct(classical.drop_variables, source, items, seed=seed)


@command
def nonce(
    source: DataOptions,
    items: ItemOptions,
    run: StudyOptions,
    rating: Annotated[
        list[str], Option(metavar="COL", help="A column of judgements in --test. Repeatable.")
    ],
    target: Annotated[
        str | None,
        Option(metavar="OUTCOME", help="The outcome that was judged.", show_default="each row's"),
    ] = None,
    forms: Annotated[
        bool,
        Option("--forms", help="DATA holds word pairs, as for inflect, and --test judged forms."),
    ] = False,
    columns: Columns = None,
    group: Annotated[
        str | None,
        Option(
            "--split-by",
            "--group",
            metavar="COL",
            help="Also correlate within each value of this column, which is then no variable.",
        ),
    ] = None,
    resamples: Annotated[int, Option(help="Bootstrap resamples.")] = 10_000,
    confidence: Confidence = 0.95,
    by: Annotated[choices.NonceBy, BY] = "correlation",
    seed: Seed = None,
) -> None:
    """Predicted probabilities against people's ratings or production rates."""
    if items.test is None:
        raise InputError("name the file of judged items with --test")
    settings: dict[str, Any] = {"rating": rating, "target": target, "group": group, "by": by}
    settings |= {"resamples": resamples, "confidence": confidence, "seed": seed}
    if forms:
        pairs, test = WordOptions.of(source, items.test, columns).read()
        run.conduct_on(
            classical.nonce_items, pairs, test, forms=True, **items.keywords(), **settings
        )
    elif columns is not None:
        raise InputError("--columns goes with --forms")
    else:
        run.conduct(classical.nonce_items, source, items, **settings)
