"""The settings of a service that has a database."""

from pydantic import Field, FilePath, SecretStr

from teahouse.platform.base.settings import SettingsGroup


class DatabaseSettings(SettingsGroup):
    """How to reach the database."""

    database_url: SecretStr | None = None
    database_ca_file: FilePath | None = None
    database_cert_file: FilePath | None = None
    database_key_file: FilePath | None = None
    database_pool_size: int = Field(10, ge=1, le=1000)
