"""TLS from the settings' files. A file that won't do is reported by its variable."""

import ssl
from pathlib import Path

import grpc

from teahouse.platform.base.errors import StartupError
from teahouse.platform.base.settings import SettingsGroup, variable


def client_context(settings: SettingsGroup, prefix: str) -> ssl.SSLContext | None:
    """From PREFIX_CA_FILE, PREFIX_CERT_FILE and PREFIX_KEY_FILE; None if none of them is set."""
    ca_file: Path | None = getattr(settings, f"{prefix}_ca_file")
    pair = _pair(settings, prefix)
    if ca_file is None and pair is None:
        return None
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise StartupError(f"{variable(f'{prefix}_ca_file')} holds no certificate") from error
    if pair:
        context.load_cert_chain(*pair)
    return context


def server_credentials(settings: SettingsGroup) -> grpc.ServerCredentials | None:
    if (pair := _pair(settings, "tls")) is None:
        return None
    certificate, key = (path.read_bytes() for path in pair)
    return grpc.ssl_server_credentials([(key, certificate)])


def server_context(settings: SettingsGroup) -> ssl.SSLContext | None:
    """The web port's, from the same files as gRPC's."""
    if (pair := _pair(settings, "tls")) is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*pair)
    context.set_alpn_protocols(["http/1.1"])
    return context


def _pair(settings: SettingsGroup, prefix: str) -> tuple[Path, Path] | None:
    names = f"{prefix}_cert_file", f"{prefix}_key_file"
    certificate, key = (getattr(settings, name) for name in names)
    both = " and ".join(map(variable, names))
    if certificate is None and key is None:
        return None
    if certificate is None or key is None:
        raise StartupError(f"{both} must be set together")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise StartupError(f"{both} must be a PEM certificate and its unencrypted key") from error
    return certificate, key
