"""Settings, read from HEARTHSIDE_* environment variables."""

from typing import Annotated, Self

from pydantic import EmailStr, Field, HttpUrl, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from hearthside.wording.countries import COUNTRIES

LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HEARTHSIDE_", env_ignore_empty=True, hide_input_in_errors=True
    )

    # The address that people reach, when that is not the server's own: a tunnel or CloudFront.
    public_url: HttpUrl | None = None
    # The other origin that serves sandbox.html, for cards. Loopback needs none.
    sandbox_url: HttpUrl | None = None
    country: str = "US"
    # A Bedrock model or inference profile. Without one, Claude is not used.
    model_id: str | None = None
    # Off for a server that gets its recalls only from `hearthside recalls import`.
    poll_recalls: bool = True

    # Email goes by SMTP when there is a host, and otherwise by SES.
    sender: EmailStr | None = None
    smtp_host: str | None = None
    smtp_port: int = 587
    smtp_user: str | None = None
    smtp_password: SecretStr = SecretStr("")
    ses_configuration_set: str | None = None
    sms_number: Annotated[str, Field(pattern=r"^\+\d{7,15}$")] | None = None

    responder_url: HttpUrl | None = None
    responder_secret: SecretStr | None = None

    # With these, records and files are on AWS and not in a local folder.
    table: str | None = None
    fleeting_table: str | None = None
    bucket: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.country not in COUNTRIES:
            raise ValueError(f"HEARTHSIDE_COUNTRY must be one of {', '.join(COUNTRIES)}")
        if self.smtp_host and not self.sender:
            raise ValueError("HEARTHSIDE_SMTP_HOST needs HEARTHSIDE_SENDER, the address that mail comes from")
        if bool(self.responder_url) != bool(self.responder_secret):
            raise ValueError("HEARTHSIDE_RESPONDER_URL and HEARTHSIDE_RESPONDER_SECRET go together")
        if (
            self.responder_url
            and self.responder_url.scheme != "https"
            and self.responder_url.host not in LOOPBACK
        ):
            raise ValueError("HEARTHSIDE_RESPONDER_URL must be an https address")
        if self.table and not (self.fleeting_table and self.bucket):
            raise ValueError("HEARTHSIDE_TABLE needs HEARTHSIDE_FLEETING_TABLE and HEARTHSIDE_BUCKET")
        return self
