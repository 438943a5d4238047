"""Each key is worked out again from nothing but what the student is shown."""

import re
from collections import Counter
from fractions import Fraction
from math import prod
from statistics import mean

import pytest

from forest_core import ForestError
from forest_core.exercises import KINDS, make_exercise
from forest_core.exercises.exercise import decimal, equals


def number(text):
    return Fraction(str(text).replace("−", "-"))


def records(exercise):
    table = exercise.tables[0]
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def answers_yes(rule, row):
    feature, threshold = rule.removesuffix("?").split(" ≤ ")
    return number(row[feature]) <= number(threshold)


def quoted(text):
    return re.search("“(.*)”", text)[1]


def first_integer(text):
    return int(re.search(r"\d+", text)[0])


def solve_gini(exercise):
    def impurity(draws):
        # The chance that two draws differ: not the formula that the working uses.
        pairs = [one["Class"] != other["Class"] for one in draws for other in draws]
        return Fraction(sum(pairs), len(pairs))

    draws = [row for row in records(exercise) for _ in range(row["Times drawn"])]
    rule = quoted(exercise.prompt)
    sides = [[row for row in draws if answers_yes(rule, row) == yes] for yes in (True, False)]
    after = sum(len(side) * impurity(side) for side in sides) / len(draws)
    return [impurity(draws), after, impurity(draws) - after]


def solve_omitted(exercise):
    drawn = exercise.tables[0].rows[0][0].split(", ")
    assert len(drawn) == 12
    rows = first_integer(exercise.questions[1].text)
    left_out = [str(row) for row in range(1, 13) if str(row) not in drawn]
    return [left_out, Fraction((rows - 1) ** rows, rows**rows)]


def solve_path(exercise):
    (query,), lines, at, met_threshold = records(exercise), exercise.tree, 0, False
    while lines[at].text.endswith("?"):
        feature, threshold = lines[at].text[:-1].split(" ≤ ")
        met_threshold |= number(query[feature]) == number(threshold)
        wanted = (lines[at].depth + 1, "yes" if answers_yes(lines[at].text, query) else "no")
        at = next(n for n in range(at, len(lines)) if (lines[n].depth, lines[n].answer) == wanted)
    assert met_threshold
    assert "Absent and Obstacle, and any tie goes to the first" in exercise.prompt
    name, absent, obstacle = re.match(r"Leaf (.): (\d+) Absent, (\d+)", lines[at].text).groups()
    return [name, "Obstacle" if int(obstacle) > int(absent) else "Absent"]


def solve_tie(exercise):
    leaves = records(exercise)
    voters = [str(leaf["Tree"]) for leaf in leaves if leaf["Obstacle"] > leaf["Absent"]]
    assert abs(2 * len(voters) - len(leaves)) <= 1
    winner = "Obstacle" if 2 * len(voters) > len(leaves) else "Absent"
    share = mean(Fraction(leaf["Obstacle"], leaf["Obstacle"] + leaf["Absent"]) for leaf in leaves)
    return [voters, winner, share, "Obstacle" if share > 0.5 else "Absent"]


def solve_out_of_bag(exercise):
    row = str(first_integer(exercise.prompt))
    voters = [tree for tree in records(exercise) if row not in tree["Rows"].split(", ")]
    votes = sum(tree["Vote"] == "Obstacle" for tree in voters)
    decision = "Obstacle" if 2 * votes > len(voters) else "Absent"
    return [[str(tree["Tree"]) for tree in voters], Fraction(votes), decision]


def solve_variance(exercise):
    rows = {str(row[0]): list(map(number, row[1:])) for row in exercise.tables[0].rows}
    trees, candidates = re.findall(r"\d+", exercise.questions[0].text)
    (variance, rho), trees = rows[candidates], int(trees)
    covariances = [variance * (1 if i == j else rho) for i in range(trees) for j in range(trees)]
    return [mean(covariances), rho * variance, min(rows, key=lambda count: prod(rows[count]))]


def solve_residual(exercise):
    rows, rule = records(exercise), quoted(exercise.prompt)
    rate = number(exercise.prompt.split()[-1].rstrip("."))
    row = rows[first_integer(exercise.questions[0].text) - 1]
    start = mean(number(other["y"]) for other in rows)
    alike = [other for other in rows if answers_yes(rule, other) == answers_yes(rule, row)]
    leaf = mean(number(other["y"]) - start for other in alike)
    return [number(row["y"]) - start, leaf, number(row["y"]) - start - rate * leaf]


@pytest.fixture(scope="module", params=KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def exercises(kind):
    return [make_exercise(kind, seed) for seed in [*range(40), 2**32 - 1]]


def test_keys_follow_from_what_the_student_is_shown(kind, exercises):
    solve = globals()["solve_" + kind.replace("-", "_")]
    for exercise in exercises:
        for question, worked in zip(exercise.questions, solve(exercise), strict=True):
            if question.form == "number":
                assert question.answer == pytest.approx(float(worked), abs=1e-12)
                assert abs(number(question.key) - worked) <= min(0.0005, question.tolerance) + 1e-12
            else:
                assert question.answer == worked
                assert set([worked] if question.form == "one" else worked) <= set(question.choices)


@pytest.mark.parametrize("kind", ["gini", "omitted", "tie", "variance", "residual"], indirect=True)
def test_every_sum_in_the_working_is_true(exercises):
    spelling = str.maketrans({"−": "-", "×": "*", "²": "**2", "^": "**"})
    checked = 0
    for line in (line for one in exercises for step in one.steps for line in step.lines):
        sides = re.split(" [=≈] ", line.translate(spelling))
        values = [eval(side) for side in sides if re.fullmatch(r"[\d .+*/()-]+", side)]
        if len(values) > 1:
            checked += 1
            assert max(values) - min(values) < 0.0011, line
    assert checked >= len(exercises)


@pytest.mark.parametrize("kind", ["path"], indirect=True)
def test_every_comparison_on_a_path_is_true(exercises):
    for exercise in exercises:
        for step in exercise.steps[:-1]:
            value, sign, limit = re.search(r"= (\S+) ([≤>]) (\S+)$", step.lines[0]).groups()
            assert (number(value) <= number(limit)) == (sign == "≤") == ("? Yes." in step.text)


def passes(question, typed):
    typed = round(typed, 3)
    return abs(typed - question.answer) <= question.tolerance or typed in question.also_right


def test_working_from_rounded_figures_passes_and_the_limit_does_not():
    for seed in range(300):
        question = make_exercise("omitted", seed).questions[1]
        n = first_integer(question.text)
        assert passes(question, round((n - 1) / n, 3) ** n)
        assert passes(question, round((n - 1) / n, 4) ** n)
        assert passes(question, 0.368) == (n == 34)  # 0.971^34 is 0.368


@pytest.mark.parametrize("kind", ["variance"], indirect=True)
def test_a_variance_from_a_rounded_factor_passes(exercises):
    for exercise in exercises:
        question = exercise.questions[0]
        trees, candidates = map(int, re.findall(r"\d+", question.text))
        variance, rho = map(number, exercise.tables[0].rows[candidates - 1][1:])
        factor = Fraction(int(1000 * (1 - rho) / trees + Fraction(1, 2)), 1000)
        assert passes(question, float((rho + factor) * variance))


def test_no_question_has_the_same_answer_for_nearly_everyone(kind, exercises):
    for keys in zip(*([one.key for one in each.questions] for each in exercises), strict=True):
        assert Counter(keys).most_common(1)[0][1] < 0.85 * len(exercises), keys
    if kind == "gini":
        assert len({one.questions[0].key for one in exercises}) > 6


def test_a_seed_fixes_its_exercise_and_seeds_differ(kind, exercises):
    assert make_exercise(kind, 3) == exercises[3]
    assert len({repr([one.prompt, one.tables, one.tree]) for one in exercises}) >= 39


def test_links_that_were_handed_out_keep_their_answers():
    keys = {kind: [one.key for one in make_exercise(kind, 7).questions] for kind in KINDS}
    assert keys == {
        "gini": ["0.486", "0.259", "0.227"],
        "omitted": ["4, 5, 12", "0.358"],
        "path": ["D", "Absent"],
        "tie": ["2, 4, 5", "Absent", "0.456", "Absent"],
        "out-of-bag": ["4, 5, 6", "1", "Absent"],
        "variance": ["6.014", "3.402", "1"],
        "residual": ["−4", "−1.5", "−3.85"],
    }


@pytest.mark.parametrize(("kind", "seed"), [("entropy", 1), ("gini", -1), ("gini", 2**32)])
def test_bad_input_is_refused(kind, seed):
    with pytest.raises(ForestError, match="must be"):
        make_exercise(kind, seed)


def test_numbers_are_written_as_on_paper():
    written = [decimal(value) for value in (0.0625, -1.5, 10, 100.0, -0.0001, 0)]
    assert written == ["0.063", "−1.5", "10", "100", "0", "0"]
    assert [equals(0.1 + 0.2), equals(Fraction(1, 3))] == ["= 0.3", "≈ 0.333"]
