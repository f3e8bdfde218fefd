"""Access tokens: JWTs that only the holder of the signing key can make."""

import base64
import time
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from grpc.aio import ServicerContext

from teahouse.platform.errors import StartupError
from teahouse.platform.settings import variable
from teahouse.rules.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

PLAYER = "player"
# An operator's scopes. The first has all the others.
OPERATOR = "operator"
READ = "read"
GOLD = "gold"
PLAYERS = "players"
HALL = "hall"
STUDIO = "studio"
_ISSUER = "teahouse"


def new_signing_key() -> str:
    return base64.b64encode(Ed25519PrivateKey.generate().private_bytes_raw()).decode()


def _key_bytes(setting: str, text: str) -> bytes:
    try:
        key = base64.b64decode(text.strip(), validate=True)
    except ValueError:
        key = b""
    if len(key) != 32:
        raise StartupError(f"{variable(setting)} is not a key: make one with `teahouse keys`")
    return key


class Signer:
    def __init__(self, signing_key: str) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(_key_bytes("signing_key", signing_key))

    @property
    def verifying_key(self) -> str:
        return base64.b64encode(self._key.public_key().public_bytes_raw()).decode()

    def sign(self, subject: str, scope: str, lifetime_seconds: int) -> str:
        # Rounded up, so that a token lasts at least as long as its holder is told.
        expiry = int(time.time()) + 1 + lifetime_seconds
        claims = {"iss": _ISSUER, "sub": subject, "scope": scope, "exp": expiry}
        return jwt.encode(claims, self._key, "EdDSA")


class Verifier:
    def __init__(self, verifying_key: str) -> None:
        self._key = Ed25519PublicKey.from_public_bytes(_key_bytes("verifying_key", verifying_key))

    def caller(self, context: ServicerContext[Any, Any], scope: str = PLAYER) -> str:
        """The id of whoever is calling, if its token has the scope."""
        header = dict(context.invocation_metadata() or ()).get("authorization", "")
        scheme, _, token = str(header).partition(" ")
        if scheme.lower() != "bearer" or not token:
            message = 'this call needs the metadata "authorization: Bearer TOKEN"'
            raise Refusal(Reason.REASON_TOKEN_MISSING, message)
        claims = self._claims(token)
        held = claims["scope"].split()
        if scope not in held and (scope == PLAYER or OPERATOR not in held):
            message = f"this call needs a token with the scope {scope}"
            raise Refusal(Reason.REASON_SCOPE_MISSING, message, scope=scope)
        return str(claims["sub"])

    def _claims(self, token: str) -> dict[str, Any]:
        try:
            return jwt.decode(
                token, self._key, ["EdDSA"], {"require": ["exp", "sub", "scope"]}, issuer=_ISSUER
            )
        except jwt.ExpiredSignatureError:
            raise Refusal(Reason.REASON_TOKEN_EXPIRED, "the access token has expired") from None
        except jwt.InvalidTokenError:
            message = "the access token is malformed, or was not signed by this hall"
            raise Refusal(Reason.REASON_TOKEN_INVALID, message) from None
