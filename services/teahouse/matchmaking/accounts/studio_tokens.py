"""Checks the JWTs of a studio's own accounts against its issuer's keys."""

import asyncio
import json
import time
import urllib.request
from http.client import HTTPException

import jwt
import structlog

from teahouse.matchmaking.settings import StudioSettings
from teahouse.platform.base.errors import StartupError, Unavailable
from teahouse.platform.base.outbound import opener_for
from teahouse.platform.base.settings import variable
from teahouse.rules.parsing.encoding import decode
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

MAX_TOKEN_CHARACTERS = 8192
MAX_SUBJECT_CHARACTERS = 255
KEYS_FRESH_SECONDS = 300
# An unknown key may be new, so it prompts a read. This pause stops made-up keys flooding the
# issuer.
KEYS_REREAD_SECONDS = 5
_MAX_KEYS_BYTES = 1 << 20
_FETCH_SECONDS = 5
_CLOCK_SKEW_SECONDS = 30
_ALGORITHMS = {
    "RSA": ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512"],
    "EC": ["ES256", "ES384", "ES512"],
    "OKP": ["EdDSA"],
}

log = structlog.get_logger()


class StudioTokens:
    """Verifies a studio's tokens, and caches its issuer's keys."""

    def __init__(self, settings: StudioSettings) -> None:
        _check_settings(settings)
        self._settings = settings
        self._keys: list[jwt.PyJWK] = []
        self._read_at = self._tried_at = float("-inf")
        self._reading = asyncio.Lock()
        if settings.studio_keys_file:
            try:
                self._keys = self._read_keys()
            except Unavailable as error:
                raise StartupError(f"{variable('studio_keys_file')}: {error}") from error

    async def account_id(self, token: str) -> str:
        if not self._settings.studio_issuer:
            raise _invalid("this hall takes no studio's tokens")
        if len(token) > MAX_TOKEN_CHARACTERS:
            raise _invalid(f"it is longer than {MAX_TOKEN_CHARACTERS} characters")
        try:
            key_id = jwt.get_unverified_header(token).get("kid")
            subject = self._subject(token, await self._keys_for(key_id))
        except jwt.PyJWTError as error:
            raise _invalid(ascii(str(error)[:100])[1:-1]) from None
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise _invalid("it is malformed") from None
        if not (0 < len(subject) <= MAX_SUBJECT_CHARACTERS and subject.isprintable()):
            raise _invalid(
                f"its subject must be 1 to {MAX_SUBJECT_CHARACTERS} printable characters"
            )
        return subject

    def _subject(self, token: str, keys: list[jwt.PyJWK]) -> str:
        for key in keys:
            try:
                claims = jwt.decode(
                    token,
                    key.key,
                    _ALGORITHMS[str(key.key_type)],
                    {"require": ["exp", "iss", "aud", "sub"]},
                    issuer=self._settings.studio_issuer,
                    audience=self._settings.studio_audience,
                    leeway=_CLOCK_SKEW_SECONDS,
                )
            except (jwt.InvalidSignatureError, jwt.InvalidAlgorithmError, jwt.InvalidKeyError):
                continue
            return str(claims["sub"])
        raise _invalid("none of the issuer's keys signed it")

    async def _keys_for(self, key_id: str | None) -> list[jwt.PyJWK]:
        def matching() -> list[jwt.PyJWK]:
            return [key for key in self._keys if key_id is None or key.key_id == key_id]

        fresh = time.monotonic() < self._read_at + KEYS_FRESH_SECONDS
        if not matching() or not (fresh or self._reading.locked()):
            await self._read_again()
        if not matching() and self._read_at < self._tried_at:
            raise Unavailable("the studio's keys can't be read")
        return matching()

    async def _read_again(self) -> None:
        """While the issuer is out of reach, the keys last read stand."""
        async with self._reading:
            if time.monotonic() < self._tried_at + KEYS_REREAD_SECONDS:
                return
            try:
                self._keys = await asyncio.to_thread(self._read_keys)
            except Unavailable as error:
                log.warning("could not read the studio's keys", cause=str(error))
                self._tried_at = time.monotonic()
            else:
                self._read_at = self._tried_at = time.monotonic()

    def _read_keys(self) -> list[jwt.PyJWK]:
        url, file = self._settings.studio_keys_url, self._settings.studio_keys_file
        try:
            if file:
                data = file.read_bytes()
            else:
                request = urllib.request.Request(str(url), headers={"User-Agent": "teahouse"})
                with opener_for(str(url)).open(request, timeout=_FETCH_SECONDS) as response:
                    data = response.read(_MAX_KEYS_BYTES)
            listed = jwt.PyJWKSet(json.loads(decode(data))["keys"]).keys
        except (OSError, HTTPException) as error:
            raise Unavailable(str(error)) from error
        except (jwt.PyJWTError, ValueError, LookupError, TypeError, AttributeError):
            listed = []
        keys = [
            k for k in listed if k.key_type in _ALGORITHMS and k.public_key_use in (None, "sig")
        ]
        if not keys:
            raise Unavailable("it is not a JWKS with an RSA, EC or EdDSA key for signatures")
        return keys


def _check_settings(settings: StudioSettings) -> None:
    url, file = settings.studio_keys_url, settings.studio_keys_file
    given = [settings.studio_issuer, settings.studio_audience, url or file]
    if any(given) and (not all(given) or (url and file)):
        raise StartupError(
            "a studio's accounts need TEAHOUSE_STUDIO_ISSUER, TEAHOUSE_STUDIO_AUDIENCE, and one "
            "of TEAHOUSE_STUDIO_KEYS_URL and TEAHOUSE_STUDIO_KEYS_FILE"
        )


def _invalid(cause: str) -> Refusal:
    return Refusal(Reason.REASON_STUDIO_TOKEN_INVALID, f"the studio's token is refused: {cause}")
