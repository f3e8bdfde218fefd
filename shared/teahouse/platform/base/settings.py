"""Every TEAHOUSE_* variable. docs/settings.md describes them."""

from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from teahouse.platform.base.addresses import networks
from teahouse.platform.base.errors import StartupError
from teahouse.rules.parsing.text import quoted
from teahouse.rules.payments import MAX_GOLD

DEFAULT_ADDRESS = "127.0.0.1:7700"
LogLevel = Literal["debug", "info", "warning", "error"]


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        host, _, port = text.rpartition(":")
        if not (host and port.isascii() and port.isdigit() and int(port) < 65536):
            raise ValueError(f"{quoted(text)} is not HOST:PORT, such as {DEFAULT_ADDRESS}")
        return cls(host, int(port))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


AddressText = Annotated[str, AfterValidator(lambda text: str(Address.parse(text)))]


def _nats_urls(urls: SecretStr) -> SecretStr:
    if not all(_is_url(url.strip(), "nats", "tls") for url in urls.get_secret_value().split(",")):
        raise ValueError("each URL must be nats://HOST:PORT or tls://HOST:PORT")
    return urls


def _http_url(url: str) -> str:
    if not _is_url(url, "http", "https"):
        raise ValueError("it must be http://HOST:PORT or https://HOST:PORT")
    return url


def _is_url(text: str, *schemes: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in schemes and bool(url.hostname) and url.port != 0
    except ValueError:  # whose message could quote a password
        return False


def _networks(text: str) -> str:
    networks(text)
    return text


NetworksText = Annotated[str, AfterValidator(_networks)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TEAHOUSE_", env_ignore_empty=True, frozen=True)

    listen: AddressText = DEFAULT_ADDRESS
    tls_cert_file: FilePath | None = None
    tls_key_file: FilePath | None = None
    drain_seconds: float = Field(0, ge=0, le=600)

    nats_url: Annotated[SecretStr, AfterValidator(_nats_urls)] | None = None
    nats_user: str | None = None
    nats_password: SecretStr | None = None
    nats_ca_file: FilePath | None = None
    nats_cert_file: FilePath | None = None
    nats_key_file: FilePath | None = None
    nats_replicas: int = Field(1, ge=1, le=5)

    database_url: SecretStr | None = None
    database_ca_file: FilePath | None = None
    database_cert_file: FilePath | None = None
    database_key_file: FilePath | None = None
    database_pool_size: int = Field(10, ge=1, le=1000)

    probe_listen: AddressText | None = None
    metrics_listen: AddressText | None = None
    metrics_seconds: float = Field(15, ge=0.05, le=3600)
    otlp_endpoint: Annotated[str, AfterValidator(_http_url)] | None = None

    signing_key: SecretStr | None = None
    verifying_key: SecretStr | None = None
    log_level: Annotated[LogLevel, BeforeValidator(str.lower)] = "info"

    starting_gold: int = Field(10_000, ge=0, le=MAX_GOLD)
    min_builds: dict[str, int] = Field(default_factory=dict)
    rooms_dir: DirectoryPath | None = None
    pictures_dir: DirectoryPath | None = None
    hurry: bool = False
    word_list_file: FilePath | None = None

    guests: bool = True
    passwords: bool = True
    studio_issuer: str | None = None
    studio_audience: str | None = None
    studio_keys_url: Annotated[str, AfterValidator(_http_url)] | None = None
    studio_keys_file: FilePath | None = None

    relief_gold: int = Field(2_000, ge=0, le=MAX_GOLD)
    relief_below_gold: int = Field(1_000, ge=1, le=MAX_GOLD)
    relief_needs_link: bool = False
    prizes_need_link: bool = False
    daily_relief_budget_gold: int | None = Field(None, ge=0, le=MAX_GOLD)
    daily_prize_budget_gold: int | None = Field(None, ge=0, le=MAX_GOLD)
    bot_daily_loss_gold: int = Field(10_000_000, ge=0, le=MAX_GOLD)

    trusted_proxies: NetworksText | None = None
    exempt_addresses: NetworksText = "127.0.0.0/8, ::1"
    calls_per_second: int = Field(50, ge=1)
    moves_per_second: int = Field(20, ge=1)
    streams_per_address: int = Field(500, ge=1)
    streams_per_player: int = Field(32, ge=1)
    sign_ups_per_address_hour: int = Field(100, ge=1)

    access_token_seconds: int = Field(900, ge=1, le=86_400)
    refresh_token_days: int = Field(90, ge=1, le=3650)
    heartbeat_seconds: float = Field(3, ge=0.05, le=20)
    ticket_seconds: float = Field(30, ge=0.2, le=3600)
    private_table_seconds: float = Field(600, ge=0.2, le=86_400)
    patrol_seconds: float = Field(30, ge=0.1, le=600)
    log_keep_days: int | None = Field(None, ge=1, le=3650)
    notice_keep_days: int = Field(8, ge=1, le=3650)
    notice_keep_megabytes: int = Field(512, ge=1)
    round_keep_days: int = Field(90, ge=1, le=36_500)

    def required(self, name: str) -> str:
        value: SecretStr | None = getattr(self, name)
        if value is None:
            raise StartupError(f"{variable(name)} is not set")
        return value.get_secret_value()


def variable(name: str) -> str:
    return f"TEAHOUSE_{name.upper()}"


def load_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as error:
        # Not str(error), which would repeat the value, and that may be a secret.
        faults = [
            f"{variable(str(fault['loc'][0]))}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        ]
        raise StartupError("; ".join(faults)) from None
    except SettingsError:
        example = '{"ios": 12}'
        raise StartupError(f"{variable('min_builds')} must be JSON, such as {example}") from None
