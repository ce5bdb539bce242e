"""`pcnn fourier` and `pcnn distance`."""

from __future__ import annotations

from typing import Annotated

import typer

from symbolic_pcnn.cli.command import Command, Json
from symbolic_pcnn.report.terminal import print_json

commands = typer.Typer()

Formula = Annotated[
    str, typer.Argument(metavar="PROFILE", help="A formula in one variable, read on [0, 1).")
]
Digits = Annotated[int, typer.Option(help="Significant digits in decimals. All are certified.")]

_DIRECTION_HELP = "The integer vector u of the function φ(u·x), or a file that holds it."


@commands.command(cls=Command)
def fourier(
    profile: Formula,
    direction: Annotated[str | None, typer.Option(metavar="VECTOR", help=_DIRECTION_HELP)] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="The m to list. By default a finite support, or 0 to 4."),
    ] = None,
    digits: Digits = 15,
    json: Json = False,
) -> None:
    """Fourier coefficients, support and norm of a profile or a ridge function.

    Example: pcnn fourier "cos(2 pi t)" --direction 1,2,0
    """
    from symbolic_pcnn.functions.profile import Profile
    from symbolic_pcnn.functions.ridge import Ridge
    from symbolic_pcnn.lists.values import as_vector, list_text
    from symbolic_pcnn.report.fourier import fourier_data, print_fourier

    phi = Profile(profile)
    ridge = None if direction is None else Ridge(phi, list_text(direction))
    frequencies = None if at is None else as_vector(list_text(at))
    (print_json if json else print_fourier)(fourier_data(phi, ridge, frequencies, digits))


@commands.command(cls=Command)
def distance(
    profile: Formula,
    direction: Annotated[str, typer.Option(metavar="VECTOR", help=_DIRECTION_HELP)],
    lattice: Annotated[
        list[str],
        typer.Option(
            metavar="GENERATORS",
            help="Integer vectors with ; between them, or a file of rows. May be repeated.",
        ),
    ],
    digits: Digits = 15,
    json: Json = False,
) -> None:
    """L² distance from a ridge function to the functions with frequencies in a lattice.

    Example: pcnn distance "cos(2 pi t)" --direction 1,2,0 --lattice 1,0,0
    """
    from symbolic_pcnn.algebra.lattice import Lattice
    from symbolic_pcnn.functions.ridge import Ridge
    from symbolic_pcnn.lists.values import as_rows, list_text
    from symbolic_pcnn.report.fourier import distance_data, print_distance

    ridge = Ridge(profile, list_text(direction))
    generators = [row for argument in lattice for row in as_rows(list_text(argument))]
    data = distance_data(
        ridge, Lattice(generators, None if generators else ridge.dimension), digits
    )
    (print_json if json else print_distance)(data)
