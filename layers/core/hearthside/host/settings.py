"""The host's settings, read from the environment."""

from pydantic import DirectoryPath, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class HostSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HEARTHSIDE_", env_ignore_empty=True, hide_input_in_errors=True
    )

    # A Bedrock model or inference profile.
    model_id: str | None = None
    # Not ANTHROPIC_API_KEY: a key left in a shell must not start sending a household's words away.
    anthropic_key: SecretStr | None = None
    anthropic_model: str = "claude-haiku-5-5"
    # After this long the planner takes the turn over.
    model_seconds: float = Field(default=8, gt=0, le=20)

    transcribe_region: str | None = Field(default=None, pattern=r"^[a-z0-9-]+$")
    whisper_folder: DirectoryPath | None = None
    # Whose emergency number to give when the server cannot be reached.
    country: str = "US"
