"""The `forestlab site` command."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def register(commands: Any) -> None:
    parser = commands.add_parser("site", help="write the lab as files that need no server")
    parser.add_argument(
        "target",
        type=Path,
        metavar="DIR",
        help="the folder to write; with --single-file it may also be a name that ends in .html",
    )
    repeatable = {
        "--data": (Path, "FILE", "publish a table, as ?dataset=<its name>"),
        "--model": (Path, "FILE", "publish a saved model, as ?model=<its name>"),
        "--link": (str, "LINK", "make a link's first picture instant, such as '?dataset=xor'"),
    }
    for flag, (kind, metavar, text) in repeatable.items():
        parser.add_argument(
            flag, type=kind, metavar=metavar, action="append", default=[], help=text
        )
    parser.add_argument("--single-file", action="store_true", help="write one HTML file")
    parser.set_defaults(run=write_site)


def write_site(options: argparse.Namespace) -> None:
    if not find_spec("deno"):
        sys.exit(
            "forestlab: a site needs the extra. In the project’s folder: pip install '.[site]'"
        )
    from forestlab.site import build
    from forestlab.site.tooling import BuildError

    target = options.target
    is_file = options.single_file and target.suffix == ".html"
    lab = target if is_file else target / "index.html"
    try:
        build.refuse_to_overwrite([lab] if options.single_file else build.page_paths(target))
        site = build.build_site(options.data, options.model, options.link)
        if options.single_file:
            build.write_single_file(site, lab)
        else:
            build.write_folder(site, target)
    except (BuildError, OSError) as error:
        sys.exit(f"forestlab: {error}")
    print(f"The lab is {lab}")
    for parameter, paths in (("dataset", options.data), ("model", options.model)):
        for path in paths:
            print(f"{path} is {lab}?{parameter}={build.public_name(path)}")
