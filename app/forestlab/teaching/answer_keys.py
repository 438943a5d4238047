"""`forestlab keys`: each student's link and answers, for an instructor."""

import argparse
import csv
import re
import sys
from typing import Any
from urllib.parse import urlencode

MOST_SEEDS = 10_000


def register(commands: Any) -> None:
    parser = commands.add_parser("keys", help="print the exercises' answer keys for some seeds")
    parser.add_argument("seeds", nargs="+", help="seeds and ranges, such as 1-30 42 99")
    parser.add_argument("--kind", action="append", help="only this exercise; may be repeated")
    parser.add_argument(
        "--url", default="http://127.0.0.1:8000/", help="your server's address, for the links"
    )
    parser.add_argument(
        "--working", action="store_true", help="print the worked solutions as text, not a CSV"
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    # Imported here so that the other commands, and --help, need not load the engine.
    from forest_core.errors import ForestError
    from forest_core.exercises import KINDS, make_exercise

    kinds = list(dict.fromkeys(options.kind or KINDS))
    try:
        seeds = parse_seeds(options.seeds)
        for kind in kinds:
            make_exercise(kind, max(seeds))
    except (ValueError, ForestError) as error:
        sys.exit(f"forestlab keys: {error}")
    table = csv.writer(sys.stdout, lineterminator="\n")
    if not options.working:
        table.writerow(["seed", "link", "kind", "question", "answer", "tolerance", "also_right"])
    for seed in seeds:
        query = urlencode({"seed": seed, "kind": kinds if options.kind else []}, doseq=True)
        link = f"{options.url.rstrip('/')}/exercises?{query}"
        for kind in kinds:
            exercise = make_exercise(kind, seed)
            if options.working:
                print(f"Seed {seed}: {exercise.title}\n{link}\n{exercise.prompt}")
                for number, step in enumerate(exercise.steps, 1):
                    print(f"  {number}. {step.text}", *step.lines, sep="\n       ")
                print(*(f"  {one.text}  →  {one.key}" for one in exercise.questions), "", sep="\n")
                continue
            for question in exercise.questions:
                # A spreadsheet reads only the plain hyphen as a minus.
                answer, tolerance = question.key.replace("−", "-"), question.tolerance or ""
                others = " ".join(map(str, question.also_right))
                table.writerow([seed, link, kind, question.text, answer, tolerance, others])


def parse_seeds(words: list[str]) -> list[int]:
    """From words such as `1-30` and `42,99`, in order and without repeats."""
    seeds: dict[int, None] = {}
    for word in re.split(r"[\s,]+", " ".join(words).strip(", \n")):
        match = re.fullmatch(r"(\d{1,10})(?:-(\d{1,10}))?", word)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
        if not span:
            raise ValueError(f"{word!r:.40} is not a seed, such as 42, or a range, such as 1-30.")
        seeds.update(dict.fromkeys(span[: MOST_SEEDS + 1]))
        if len(seeds) > MOST_SEEDS:
            raise ValueError(f"that is more than {MOST_SEEDS:,} seeds.")
    return list(seeds)
