"""What the client remembers between runs: who the player is at one hall, and its language."""

import json
import locale
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from teahouse.sdk import new_device_secret
from teahouse.terminal.texts import LANGUAGES, Language

FORMAT_VERSION = 1


class UnusableProfile(Exception):
    """A profile can't be read or saved.

    The file is never replaced, since its secret may be a guest's only key.
    """


def system_language() -> Language:
    """Windows sets none of the variables, and names its locales like Chinese (Simplified)_China."""
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    name = named or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@dataclass
class Profile:
    """A player's language and its means of signing in, kept in a JSON file."""

    path: Path
    language: Language = field(default_factory=system_language)
    device_secret: str = field(default_factory=new_device_secret, repr=False)
    refresh_token: str = field(default="", repr=False)  # only after signing in with a password

    @classmethod
    def load(cls, path: Path) -> Self:
        """A new profile is saved at once, so that no guest is made whose secret can't be kept."""
        try:
            if not path.exists():
                (profile := cls(path)).save()
                return profile
            saved = json.loads(path.read_bytes())
            if saved["format_version"] != FORMAT_VERSION:
                raise UnusableProfile(f"{path} was written by a later release of Teahouse")
            values = saved["language"], saved["device_secret"], saved["refresh_token"]
            if values[0] not in LANGUAGES or not all(isinstance(each, str) for each in values):
                raise UnusableProfile(f"{path} is damaged")
            return cls(path, *values)
        except OSError as error:
            raise UnusableProfile(f"can't use {path}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise UnusableProfile(f"{path} is damaged") from error

    def save(self) -> None:
        """Writes the file whole or not at all, so that only its owner can read it."""
        saved = {
            "format_version": FORMAT_VERSION,
            "language": self.language,
            "device_secret": self.device_secret,
            "refresh_token": self.refresh_token,
        }
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self.path.parent, delete=False) as draft:
            draft.write(json.dumps(saved).encode())
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(self.path)
