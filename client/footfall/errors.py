"""Everything that Footfall raises on purpose. Each class carries the gRPC status that stands for it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class FootfallError(Exception):
    status = "INTERNAL"


class InputError(FootfallError, ValueError):
    """A file, argument or request is wrong; the message says how to mend it."""

    status = "INVALID_ARGUMENT"


class NotFoundError(FootfallError):
    """No model goes by that name."""

    status = "NOT_FOUND"


class StreamInUseError(FootfallError):
    """Another client has a stream of that name open."""

    status = "ALREADY_EXISTS"


class AuthenticationError(FootfallError):
    """The token is missing or wrong."""

    status = "UNAUTHENTICATED"


class LimitError(FootfallError):
    """The input is past a stated limit."""

    status = "RESOURCE_EXHAUSTED"


class DeviceError(FootfallError):
    """The device that was asked for cannot run the model."""

    status = "FAILED_PRECONDITION"


class UnavailableError(FootfallError):
    """The server cannot be reached, or is starting or stopping."""

    status = "UNAVAILABLE"


class DroppedError(FootfallError):
    """One frame set was not tracked. Its stream, and the IDs in it, go on."""

    status = "ABORTED"

    def __init__(self, message: str, reason: str = "invalid") -> None:
        super().__init__(message)
        self.reason = reason


def error_for_status(status: str, message: str) -> FootfallError:
    for kind in FootfallError.__subclasses__():
        if kind.status == status:
            return kind(message)
    return FootfallError(f"{status}: {message}")


def invalid_fields(what: str, error: "ValidationError") -> InputError:
    """Restate pydantic's findings as one line that names each field."""
    faults = (
        ": ".join(
            filter(None, [".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")])
        )
        for fault in error.errors()
    )
    return InputError(f"{what} is not valid: {'; '.join(faults)}")
