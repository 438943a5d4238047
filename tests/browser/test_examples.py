"""The programs in examples/, run as a user runs them. They need the real server, not a browser."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(server):
    def run_example(name, *arguments):
        command = [sys.executable, EXAMPLES / f"{name}.py", "--url", server, *arguments]
        environment = os.environ | {"NO_PROXY": "*", "PYTHONUTF8": "1"}
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)

    return run_example


def test_the_explanation_is_the_published_one(run):
    *trees, last = run("explain_prediction", "5", "5").stdout.splitlines()
    assert trees[0] == "Tree 1: return strength = 5 ≤ 6.5; height (cm) = 5 ≤ 5.5 -> Absent"
    assert [line.endswith("Obstacle") for line in trees] == [False, False, False, True, False]
    assert last == "The forest says Absent."


def test_a_refusal_is_shown_in_the_servers_words(run):
    result = run("explain_prediction", "5")
    assert result.returncode == 1
    assert result.stderr.startswith("point needs 2 values")


def test_a_hundred_trees_beat_one(run):
    scores = dict(line.split() for line in run("more_trees").stdout.splitlines())
    assert float(scores["1"]) < 0.78 <= float(scores["100"]) <= 0.83


def test_the_deciding_column_of_an_upload_comes_first(run, tmp_path):
    lines = [f"{row * 7 % 5},{row % 20},{'big' if row % 20 > 9 else 'small'}" for row in range(80)]
    (tmp_path / "table.csv").write_text("\n".join(["clutter,size,kind", *lines]))
    output = run("upload_table", tmp_path / "table.csv", "--target", "kind").stdout
    assert output.split()[-3::2] == ["size", "clutter"]


def test_the_sample_forest_passes_its_check(run):
    result = run("check_my_forest")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("the same samples") == 5


@pytest.mark.parametrize(
    ("right", "slip", "complaint"),
    [
        ("tree * 0x9E3779B9", "(tree - 1) * 0x9E3779B9", "tree 1: you drew"),
        ("(low + high) / 2", "low", "it should split feature 0 at 6.5"),
        ("after < lowest", "after <= lowest", ", node "),
        ("point[feature] <= threshold", "point[feature] < threshold", "you predict"),
        ("sorted(set(labels))", "sorted(set(labels), reverse=True)", "but "),
    ],
)
def test_the_check_names_a_students_slip(run, tmp_path, right, slip, complaint):
    source = (EXAMPLES / "my_forest.py").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(source.replace(right, slip), encoding="utf-8")
    result = run("check_my_forest", tmp_path / "mine.py")
    assert result.returncode == 1
    assert complaint in result.stderr
