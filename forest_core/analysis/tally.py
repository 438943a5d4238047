"""A running count of what trees say about some rows, in which any tree can sit any row out."""

from collections.abc import Callable
from functools import partial

import numpy as np

from forest_core.analysis.standings import CountedVotes, Counting, Loss, Sums, votes_fit_in_bytes
from forest_core.arrays import Floats
from forest_core.kernels.reached import Reached
from forest_core.model import Model
from forest_core.threads import even_blocks, in_parts, running

# The standing of this many rows stays in the processor's cache from one tree to the next.
ROWS_PER_BLOCK = 8192
# For one tree and one row.
SECONDS_PER_CELL = 3e-9


class Tally:
    """Once every tree is counted for a row, its prediction is the model's.

    The tally's rows start at `first_row` of those that the trees were given.
    """

    def __init__(
        self,
        model: Model,
        y: Floats,
        loss: Loss | None = None,
        *,
        out_of_bag: bool = False,
        alone: bool = False,
        first_row: int = 0,
    ) -> None:
        self.n_rows, self._trees_per_round = len(y), model.trees_per_round
        counting = Counting(out_of_bag, alone)
        loss = loss or ("error_rate" if model.data.classes else "squared_error")
        centre = 0.0 if model.data.classes else float(y[0] + (y - y[0]).mean())

        def new_standing(y: Floats) -> CountedVotes | Sums:
            if votes_fit_in_bytes(model):
                return CountedVotes(model, y, counting)
            return Sums(model, y, counting, loss, centre)

        self._standings = {
            first_row + block.start: new_standing(y[block])
            for block in even_blocks(range(len(y)), ROWS_PER_BLOCK)
        }

    def add(self, reached: Reached) -> Floats:
        """Count the next whole rounds. Gives (n_rounds, 4) sums, as in `scorer.score_rounds`."""
        return add_to_each([self], reached)[0]

    def plan(self, reached: Reached) -> tuple[list[Callable[[], None]], Floats]:
        """The work of `add`, a job for each block, and the sums that each will fill in."""
        sums = np.zeros((len(self._standings), len(reached.values) // self._trees_per_round, 4))
        jobs: list[Callable[[], None]] = [
            partial(standing.add, reached._replace(first_row=first_row), its_sums)
            for (first_row, standing), its_sums in zip(self._standings.items(), sums, strict=True)
        ]
        return jobs, sums

    @property
    def predictions(self) -> Floats:
        """Class positions or numbers; NaN where no tree counted."""
        return np.concatenate([standing.predictions() for standing in self._standings.values()])

    @property
    def means(self) -> Floats:
        """(n_rows, n_columns): a forest's vote fractions or mean; NaN where no tree counted."""
        parts = (standing.totals_and_weight() for standing in self._standings.values())
        return np.ascontiguousarray(
            np.hstack([totals / np.where(weight, weight, np.nan) for totals, weight in parts]).T
        )


def add_to_each(tallies: list[Tally], reached: Reached) -> list[Floats]:
    """`Tally.add` for several at once, so that threads are called together only once."""
    planned = [tally.plan(reached) for tally in tallies]
    jobs = [job for its_jobs, _ in planned for job in its_jobs]
    n_cells = len(reached.values) * sum(tally.n_rows for tally in tallies)
    with running():  # too brief to have progress of its own
        in_parts(len(jobs), SECONDS_PER_CELL * n_cells, lambda part: [jobs[at]() for at in part])
    return [sums.sum(axis=0) for _, sums in planned]
