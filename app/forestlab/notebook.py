"""Showing a model in a notebook."""

from dataclasses import dataclass
from html import escape

from forest_core.model import Model
from forest_core.saving.write import write_model


@dataclass(frozen=True)
class Shown:
    """A notebook draws this as the lab. `url` opens it in a tab of its own."""

    url: str
    height: int

    def _repr_html_(self) -> str:
        return (
            f'<iframe src="{escape(self.url)}" title="Forest Lab" width="100%" '
            f'height="{int(self.height)}" style="border: 0"></iframe>'
        )


def show(model: Model, height: int = 800, port: int = 0) -> Shown:
    """The lab with this model, served from this process for as long as it runs.

    Any free port is used, unless one is given in order to forward it from another machine.
    """
    # The server takes a second to import, and most programs that train a model never show it.
    from forestlab.server.local import background_lab, check

    payload = check(write_model(model))
    return Shown(background_lab(port).add(payload), height)
