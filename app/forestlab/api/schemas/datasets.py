"""The dataset reply as a dataclass, until its last users have moved to `api.datasets`."""

from dataclasses import make_dataclass
from typing import TYPE_CHECKING, Any

from forestlab.api import datasets

if TYPE_CHECKING:

    class DatasetReply: ...

else:
    DatasetReply = make_dataclass("DatasetFields", datasets.DatasetReply.__annotations__.items())


def describe_dataset(source: Any) -> Any:
    fields: Any = datasets.describe_dataset(source)
    return DatasetReply(**fields)
