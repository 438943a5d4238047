"""What an operator can set. Each field is read from FORESTLAB_<NAME> in the environment."""

from platformdirs import user_data_dir
from pydantic import Field, PositiveFloat, PositiveInt, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from forestlab.limits import Limits

USUAL_PORT = 8000


class Config(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="FORESTLAB_", frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(USUAL_PORT, ge=0, le=65535)
    workers: PositiveInt = 1
    frame_ancestors: str = ""
    access_log: bool = True

    data_dir: str = Field(default_factory=lambda: user_data_dir("forestlab"))
    quota_mb: PositiveFloat = 2048
    max_queue: PositiveInt = 16

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, port: object) -> object:
        """Kubernetes sets FORESTLAB_PORT=tcp://... in every pod, if a service has that name."""
        return USUAL_PORT if str(port).startswith("tcp://") else port
