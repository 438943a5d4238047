"""The user's choices, completed by guesses: what to predict, and from which columns."""

from dataclasses import dataclass

from forest_core.data.dataset import Task
from forest_core.wording import count, quote, quoted
from forestlab.limits import Limits
from forestlab.tables.choices import Choices, Role
from forestlab.tables.columns import Column
from forestlab.tables.reading import Table
from forestlab.tables.roles import guess_target, guess_task, reason_to_leave_out

USUAL_TEST_SHARE = 0.2
# A test score on fewer rows than this table could spare would mean nothing.
FEWEST_ROWS_TO_SPLIT = 30


@dataclass(frozen=True)
class Plan:
    """Not yet checked: the target may turn out unusable. `left_out` gives reasons by name."""

    target: Column
    task: Task
    features: list[Column]
    group: Column | None
    test_share: float
    left_out: dict[str, str]
    notes: tuple[str, ...]

    def role(self, column: Column) -> Role:
        if column is self.target:
            return "target"
        if column is self.group:
            return "group"
        return "unused" if column.name in self.left_out else "feature"


def make_plan(table: Table, choices: Choices, config: Limits) -> Plan:
    notes: list[str] = []
    group = table.column(choices.group, "group") if choices.group else None
    chosen = [table.column(name, "columns") for name in choices.columns]
    others = [column for column in table.columns if column is not group]
    reasons = {
        column.name: reason
        for column in others
        if (reason := reason_to_leave_out(column, unnamed=column.name in table.layout.unnamed))
    }

    if choices.target:
        target = table.column(choices.target, "target")
    else:
        usable = [column for column in others if column.name not in reasons]
        usable = [column for column in usable if column not in chosen] or usable
        if choices.task == "regression":
            usable = [column for column in usable if column.kind == "number"]
        target = guess_target(table.columns, usable, config.max_classes)
        notes.append(f"Took {quote(target.name)} as the target.")
    task = choices.task or guess_task(target, config.max_classes)
    if choices.task is None and target.kind == "number":
        values = count(target.n_distinct, "different number")
        notes.append(f"Chose {task}, as {quote(target.name)} holds {values}.")

    others = [column for column in others if column is not target]
    if chosen:
        features = [column for column in others if column in chosen]
    else:
        features = [column for column in others if column.name not in reasons]
        # In a table of x = 1, 2, 3 and y, the count is the feature.
        features = features or [column for column in others if column.kind == "number"]
    left_out = {
        column.name: "was not chosen" if chosen else reasons[column.name]
        for column in others
        if column not in features
    }
    for reason in dict.fromkeys(left_out.values()):
        names = [name for name in left_out if left_out[name] == reason]
        notes.append(f"Left out {quoted(names)}: {'it' if len(names) == 1 else 'each'} {reason}.")

    test_share = choices.test_share
    if test_share is None:
        test_share = USUAL_TEST_SHARE if target.n_present >= FEWEST_ROWS_TO_SPLIT else 0
        if not test_share:
            notes.append(f"With fewer than {FEWEST_ROWS_TO_SPLIT} rows, all are used for training.")
    return Plan(target, task, features, group, test_share, left_out, tuple(notes))
