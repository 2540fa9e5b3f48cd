"""Everything an operator can set, as environment variables that start with LECTERN_."""

import os
from pathlib import Path
from typing import Literal, Self

import platformdirs
from pydantic import Field, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

MAX_HOURS = 6
MAX_PIXELS = 4096 * 2304
SQLITE_NAME = "lectern.db"
SpeechModel = Literal["auto", "tiny", "base", "small", "large-v3-turbo"]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LECTERN_", env_ignore_empty=True)

    data: Path = Field(default_factory=lambda: platformdirs.user_data_path("lectern"))
    models: Path = Field(default_factory=lambda: platformdirs.user_cache_path("lectern") / "models")
    database_url: str | None = None
    broker_url: str | None = None
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    public_url: str | None = Field(None, pattern=r"^https?://[^/]+/?$")
    cores: int = Field(default_factory=lambda: min(usable_cores(), 4), ge=1)
    speech_model: SpeechModel = "auto"
    max_upload_gb: float = Field(20, gt=0)
    keep_days: float | None = Field(None, gt=0)
    lease_seconds: float = Field(30, ge=4)
    oidc_issuer: str | None = Field(None, pattern=r"^(https://|http://(localhost|127\.0\.0\.1)[:/])")
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(None, repr=False)
    oidc_domains: str = ""

    @model_validator(mode="after")
    def _sign_on_is_whole(self) -> Self:
        if self.oidc_issuer and not (self.oidc_client_id and self.oidc_client_secret):
            raise ValueError("oidc_issuer needs oidc_client_id and oidc_client_secret")
        return self

    @property
    def max_upload_bytes(self) -> int:
        return int(self.max_upload_gb * 10**9)

    @property
    def sign_on_domains(self) -> list[str]:
        return self.oidc_domains.lower().replace(",", " ").split()

    @field_validator("data", "models")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data / SQLITE_NAME}"

    @property
    def broker(self) -> str:
        return self.broker_url or f"sqla+sqlite:///{self.data / 'queue.db'}"

    @property
    def address(self) -> str:
        """Where to send a browser."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return (self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}").rstrip("/")

    def as_environment(self) -> dict[str, str]:
        return {f"LECTERN_{name.upper()}": str(value) for name, value in self if value is not None}
