"""Where uploads are kept, as the API sees it: bytes under a secret ID, which never change."""

import re
from typing import Literal, NamedTuple, Protocol

from forestlab.errors import ApiError

Kind = Literal["datasets", "models"]


class Receipt(NamedTuple):
    id: str
    delete_token: str


def is_upload_id(text: str) -> bool:
    """Whether `text` has the form of an ID. Nothing else ever becomes part of a path."""
    return re.fullmatch("[0-9a-f]{32}", text) is not None


class Store(Protocol):
    """Every method but `require_open` may block."""

    def require_open(self) -> None: ...

    def put(self, kind: Kind, payload: bytes) -> Receipt: ...

    def exists(self, kind: Kind, id: str) -> bool: ...

    def get(self, kind: Kind, id: str) -> bytes: ...

    def delete(self, kind: Kind, id: str, token: str) -> None: ...


def not_found(kind: Kind) -> ApiError:
    noun = kind.removesuffix("s")
    return ApiError(404, f"There is no {noun} with this ID. It may have been deleted.", noun)


def unreadable(kind: Kind) -> ApiError:
    noun = kind.removesuffix("s")
    message = f"This {noun} is damaged or was stored by a newer Forest Lab. Upload it again."
    return ApiError(409, message, noun)
