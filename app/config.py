"""What an operator can set. Each field is read from FORESTLAB_<NAME> in the environment."""

from platformdirs import user_data_dir
from pydantic import Field, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGABYTE = 2**20


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FORESTLAB_", frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: PositiveInt = 1
    frame_ancestors: str = ""
    access_log: bool = True

    data_dir: str = Field(default_factory=lambda: user_data_dir("forestlab"))
    uploads: bool = True
    quota_mb: PositiveFloat = 2048
    max_upload_mb: PositiveFloat = 50
    max_unpacked_mb: PositiveFloat = 500
    max_rows: PositiveInt = 200_000
    max_columns: PositiveInt = 500
    max_classes: int = Field(50, ge=2, le=255)

    cache_mb: PositiveFloat = 2048
    max_work_seconds: PositiveFloat = 120
    max_work_mb: PositiveFloat = 3072
    max_queue: PositiveInt = 16
