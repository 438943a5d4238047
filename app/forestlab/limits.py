"""How much a host takes on. A server reads each limit from FORESTLAB_<NAME>."""

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

MEGABYTE = 2**20


class Limits(BaseModel):
    model_config = ConfigDict(frozen=True)

    uploads: bool = True
    max_upload_mb: PositiveFloat = 50
    max_unpacked_mb: PositiveFloat = 500
    max_rows: PositiveInt = 200_000
    max_columns: PositiveInt = 500
    max_classes: int = Field(50, ge=2, le=255)

    cache_mb: PositiveFloat = 2048
    max_work_seconds: PositiveFloat = 120
    max_work_mb: PositiveFloat = 3072

    @property
    def max_model_mb(self) -> float:
        """A model file holds the rows and every tree, so it is larger than its table."""
        return 4 * self.max_upload_mb
