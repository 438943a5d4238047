"""What the examples share: a --url option, and a client that stops on the server's own words."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import httpx


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--url", default="http://127.0.0.1:8000/", help="the lab's address")
    return parser


@contextmanager
def connect(url: str) -> Iterator[httpx.Client]:
    try:
        with httpx.Client(
            base_url=f"{url.rstrip('/')}/api/v1/", timeout=120, event_hooks={"response": [_check]}
        ) as client:
            yield client
    except httpx.TransportError as error:
        sys.exit(f"No answer from {url} ({error}). Is `forestlab serve` running?")


def _check(reply: httpx.Response) -> None:
    if reply.is_error:
        reply.read()
        is_json = reply.headers.get("Content-Type") == "application/json"
        sys.exit(reply.json()["detail"] if is_json else f"The server said {reply.status_code}.")
