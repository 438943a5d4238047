"""The list of built-in datasets, with their words and default settings."""

from functools import partial

from forest_core.examples import fixed, generated
from forest_core.examples.example import Example

_DEPTH_8 = {"forest": {"max_depth": 8}, "tree": {"max_depth": 8}}

_CATALOGUE = (
    Example(
        "robot", "Robot sensor",
        "Twelve synthetic sensor returns: is there an obstacle? Small enough to check by hand.",
        fixed.robot, point=(5, 5), span=(0, 10),
        defaults={
            "forest": {"n_trees": 5, "max_features": 1, "max_depth": 3, "when_stuck": "stop"},
            "tree": {"max_depth": 3, "when_stuck": "stop"},
            "gradient_boosting": {"when_stuck": "stop"},
            "adaboost": {"when_stuck": "stop"},
        },
    ),
    Example(
        "xor", "XOR",
        "Class B where x1 and x2 have the same sign. Noise is the share of labels flipped.",
        generated.XOR, point=(1, 1), span=(-4, 4),
        defaults=_DEPTH_8 | {"adaboost": {"max_depth": 3}},
    ),
    Example(
        "four-rows", "Four rows",
        "One feature and four rows: the smallest case in which to work out a split.",
        fixed.four_rows, point=(4.5,), span=(0, 9), defaults={"forest": {"n_trees": 5}},
    ),
    Example(
        "moons", "Moons", "Two interlocking arcs. Noise scatters the points around them.",
        generated.MOONS, point=(0, 0.25), defaults=_DEPTH_8,
    ),
    Example(
        "spiral", "Spiral", "Two arms that only deep trees can follow. Noise blurs them.",
        generated.SPIRAL, point=(1, 1),
    ),
    Example(
        "diagonal", "Diagonal",
        "A slanted line, which trees can only follow in steps. Noise is the share of labels "
        "flipped.",
        generated.DIAGONAL, point=(0.5, 0.75), span=(-4, 4), defaults=_DEPTH_8,
    ),
    Example(
        "blobs", "Three blobs", "Three classes in six features. Noise widens each cloud.",
        generated.BLOBS, point=(0,) * 6,
    ),
    Example(
        "signal-noise", "Signal and noise",
        "Three features decide the class and five are random. Noise is the share of labels "
        "flipped.",
        generated.SIGNAL_NOISE, point=(0.5,) + (0,) * 7,
    ),
    Example(
        "rare-class", "Rare class",
        "About 8% of rows are rare, so never saying so already scores 92%. Noise adds overlap.",
        generated.RARE_CLASS, point=(1.5, 1),
    ),
    Example(
        "robot-runs", "Robot runs",
        "Synthetic runs of ten near-identical frames per scene. Noise is the share of scenes "
        "whose label is flipped.",
        generated.ROBOT_RUNS, point=(5, 5), span=(0, 10),
    ),
    Example(
        "sine", "Noisy sine",
        "A number to predict from one feature. Beyond the data, trees can only stay flat.",
        generated.SINE, point=(1,), span=(-4.5, 4.5),
    ),
    Example(
        "hills", "Hills", "A number that rises and falls over two features, with noise added.",
        generated.HILLS, point=(1, 0.5),
    ),
    Example(
        "linear", "Linear target", "3·x1 + 2·x2 − x3 + 0.5·x4, with noise added.",
        generated.LINEAR, point=(1, 1, 0, 0),
    ),
    Example(
        "outliers", "Wild targets",
        "A linear target, with errors of deviation 20 added to some rows; noise is their share. "
        "Boosting chases them.",
        generated.OUTLIERS, method="gradient_boosting", point=(1, 1, 0, 0),
        defaults={"gradient_boosting": {"n_trees": 500}},
    ),
    Example(
        "penguins", "Palmer penguins",
        "Three species from their measurements, island and sex, with a few values missing.",
        partial(fixed.from_file, "penguins.csv"), axes=(1, 3),
        credit="Kristen Gorman and Palmer Station LTER, published as palmerpenguins by Horst, "
        "Hill and Gorman. CC0 1.0.",
    ),
    Example(
        "breast-cancer", "Breast cancer",
        "Thirty strongly correlated measurements of cell nuclei, from benign and malignant "
        "samples.",
        partial(fixed.from_file, "breast_cancer.csv"), axes=(22, 27),
        credit="Breast Cancer Wisconsin (Diagnostic) by Wolberg, Street and Mangasarian, UCI "
        "Machine Learning Repository. CC BY 4.0.",
    ),
    Example(
        "blank", "Blank sheet", "No rows until you draw some.",
        fixed.blank, point=(5, 5), span=(0, 10),
    ),
)  # fmt: skip

EXAMPLES = {example.id: example for example in _CATALOGUE}
