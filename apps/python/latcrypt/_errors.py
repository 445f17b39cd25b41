"""One exception class stands for each exit code of the command line."""

import sys
import warnings
from types import FrameType
from typing import ClassVar


class Error(Exception):
    """The base of latcrypt's errors. Decide by the class and by `reason`, never by the text."""

    cause: ClassVar[int]
    """The command line's exit code."""
    reason: int = 0
    """A value of latcrypt/reason.hpp for a failure that has a particular way out, or else 0."""
    subject: str = ""
    """The file or the attribute that the message is about. It may be empty."""
    errno: int = 0


class SystemFailure(Error, OSError):
    """The system failed: a file is missing, or the disk is full."""

    cause = 1


class BadRequest(Error, ValueError):
    """A schema, policy or value is wrong, a file is of the wrong kind, or a limit is passed."""

    cause = 2


class Denied(Error):
    """The policy does not hold, the key is revoked, or the file is for someone else."""

    cause = 3


class Damaged(Error):
    """A key, ciphertext or signature is damaged, cut short or forged."""

    cause = 4


class Unavailable(Error):
    """The back end is not available."""

    cause = 5


class WrongPassphrase(Error):
    """The passphrase does not open the key."""

    cause = 6


class WrongAuthority(Error):
    """The files belong to different authorities."""

    cause = 7


class LatcryptWarning(UserWarning):
    """The result may not be what was meant."""


_CLASSES = {kind.cause: kind for kind in Error.__subclasses__()}


def error_of(cause: int, message: str, reason: int = 0, subject: str = "", errno: int = 0) -> Error:
    error = _CLASSES[cause](message)
    error.reason, error.subject, error.errno = reason, subject, errno
    return error


def warn(message: str) -> None:
    """Points the warning at the nearest caller outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, LatcryptWarning, stacklevel=level)
