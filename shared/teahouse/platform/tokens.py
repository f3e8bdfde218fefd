"""Access tokens: JWTs that only the holder of the signing key can make."""

import base64
import time
from functools import lru_cache
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from grpc.aio import ServicerContext
from jwt.types import Options

from teahouse.platform.clock import now_ms
from teahouse.platform.errors import StartupError
from teahouse.platform.revoked import Revoked, Token, expired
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
OPERATOR_SCOPES = (OPERATOR, READ, GOLD, PLAYERS, HALL, STUDIO)
LONGEST_KEY_DAYS = 366
_ISSUER = "teahouse"
_TOKENS_REMEMBERED = 16_384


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

    def sign(
        self, subject: str, scope: str, lifetime_seconds: int, session_id: str = "", serial: int = 0
    ) -> str:
        # Rounded up, so that a token lasts at least as long as its holder is told.
        expiry = int(time.time()) + 1 + lifetime_seconds
        claims = {"iss": _ISSUER, "sub": subject, "scope": scope, "exp": expiry}
        own = {"sid": session_id, "serial": serial} if scope == PLAYER else {"serial": now_ms()}
        return jwt.encode(claims | own, self._key, "EdDSA")


class Verifier:
    def __init__(self, verifying_key: str) -> None:
        self.revoked = Revoked()
        self._key = Ed25519PublicKey.from_public_bytes(_key_bytes("verifying_key", verifying_key))
        self._read = lru_cache(_TOKENS_REMEMBERED)(self._check_signature)

    def caller(self, context: ServicerContext[Any, Any], *scopes: str) -> str:
        """The id of whoever is calling, if its token has one of the scopes: by default, PLAYER."""
        return self.token(context, *scopes).subject

    def token(self, context: ServicerContext[Any, Any], *scopes: str) -> Token:
        token, wanted = self.bearer(context), scopes or (PLAYER,)
        for scope in wanted:
            if scope in token.scopes or (scope != PLAYER and OPERATOR in token.scopes):
                return token
        message = f"this call needs a token with the scope {' or '.join(wanted)}"
        raise Refusal(Reason.REASON_SCOPE_MISSING, message, scope=wanted[0])

    def bearer(self, context: ServicerContext[Any, Any]) -> Token:
        """The call's token, whatever its scope."""
        header = dict(context.invocation_metadata() or ()).get("authorization", "")
        scheme, _, text = str(header).partition(" ")
        if scheme.lower() != "bearer" or not text:
            message = 'this call needs the metadata "authorization: Bearer TOKEN"'
            raise Refusal(Reason.REASON_TOKEN_MISSING, message)
        token = self._read(text)
        if token.expiry_seconds <= time.time():
            raise expired()
        if refusal := self.revoked.refusal(token):
            raise refusal
        return token

    def _check_signature(self, text: str) -> Token:
        try:
            options: Options = {"require": ["exp", "sub", "scope"], "verify_exp": False}
            claims = jwt.decode(text, self._key, ["EdDSA"], options, issuer=_ISSUER)
        except (jwt.InvalidTokenError, ValueError, RecursionError):
            message = "the access token is malformed, or was not signed by this hall"
            raise Refusal(Reason.REASON_TOKEN_INVALID, message) from None
        return Token(
            subject=claims["sub"],
            scopes=tuple(claims["scope"].split()),
            session_id=claims.get("sid", ""),
            serial=claims.get("serial", 0),
            expiry_seconds=claims["exp"],
        )
