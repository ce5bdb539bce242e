"""A limit on work that does not depend on the machine or on its load."""

from __future__ import annotations

from symbolic_pcnn.errors import UndecidedError


class Budget:
    """Counts work, by how many numbers are handled and how long they are."""

    def __init__(self, limit: int) -> None:
        self.limit, self.spent = limit, 0

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.limit:
            raise UndecidedError(f"the budget of {self.limit:,} units of work is spent")
