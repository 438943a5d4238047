"""What the importance figures show, in words."""

import numpy as np

from forest_core.wording import count, quote
from forestlab.api.schemas.importance import ImportanceReply, RootsReply

FEW_ROWS = 30
ROW_NOUNS = {"test": "test row", "oob": "out-of-bag row", "train": "training row"}


def impurity_caption(reply: ImportanceReply) -> str:
    if not reply.impurity.any():
        return "No tree splits, so no feature earns any credit."
    top = int(reply.impurity.argmax())
    return (
        f"{quote(reply.features[top])} takes the most: {reply.impurity[top]:.1%}. It is counted "
        "on training rows, so any split earns credit, useful or not."
    )


def permutation_caption(reply: ImportanceReply, grouped: bool) -> str:
    if reply.permutation is None:
        return reply.reason or ""
    rows = count(reply.n_rows, ROW_NOUNS[reply.scored_on])
    if reply.n_scored < reply.n_rows:
        rows = f"{reply.n_scored:,} of {rows}"
    score = f"R² is {reply.score:.3f}" if reply.metric == "r2" else f"Accuracy is {reply.score:.1%}"
    is_few, top = reply.n_scored < FEW_ROWS, int(reply.permutation.argmax())
    sentences = [f"With only {rows}, read little into this." if is_few else f"{score} on {rows}."]
    if reply.permutation[top] > 0:
        sentences.append(f"Shuffling {quote(reply.features[top])} {_effect(reply, top)}, the most.")
    else:
        sentences.append("No shuffle lowers the score on average.")
    if reply.repeats > 1:
        sentences.append(f"Whiskers: ±1 standard deviation over {reply.repeats} shuffles.")
    if reply.scored_on == "train":
        sentences.append("Training rows also reward what the model has only memorised.")
    if reply.scored_on == "oob" and grouped:
        sentences.append("Rows that share a group flatter out-of-bag scores.")
    return " ".join(sentences)


def added_caption(reply: ImportanceReply) -> str:
    """About the latest added column, if there is one."""
    added, last = reply.settings.get("add_column"), len(reply.features) - 1
    if not added:
        return ""

    def credit(feature: int) -> str:
        share = f"takes {reply.impurity[feature]:.1%} of the impurity credit"
        if reply.permutation is None:
            return share
        return f"{share}, and shuffling it {_effect(reply, feature)}"

    if added[-1] != "copy":
        return f"{quote(reply.features[last])} says nothing about the target. It {credit(last)}."
    # Only the first copy's name has no number at its end.
    original = reply.features[added.index("copy") - len(added)].removeprefix("copy of ")
    return (
        f"{quote(original)} {credit(reply.features.index(original))}. Its copy {credit(last)}. "
        "Each can stand in for the other, so remove the copy to see what the feature is worth."
    )


def _effect(reply: ImportanceReply, feature: int) -> str:
    assert reply.permutation is not None
    fall = float(reply.permutation[feature])
    if reply.metric == "r2":
        return f"{'gains' if round(fall, 3) < 0 else 'costs'} {abs(fall):.3f} of R²"
    return f"{'gains' if round(fall, 3) < 0 else 'costs'} {100 * abs(fall):.1f} points"


def roots_caption(reply: RootsReply, own: int) -> str:
    """The leader with the model's `own` number of candidates, and with the most."""
    sentences = []
    for candidates, shares in zip(reply.max_features, reply.shares, strict=True):
        if candidates in (own, reply.max_features[-1]):
            top = int(np.argmax(shares))
            leader = f"{quote(reply.features[top])} takes {100 * shares[top]:.3g}% of the roots"
            outcome = leader if shares[top] else "no tree splits"
            sentences.append(f"With {count(candidates, 'candidate')}, {outcome}.")
    return " ".join([*sentences, reply.note or ""]).strip()
