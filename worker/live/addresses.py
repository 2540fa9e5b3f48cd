"""The network addresses that the operator's command names. Printing one never shows a password or a stream key."""

from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import av


class CannotBroadcast(Exception):
    """Its message is one line for the operator, and holds no secret."""


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    scheme: str
    host: str = field(repr=False)
    port: int | None = field(repr=False)

    @classmethod
    def parse(cls, text: str, role: str, schemes: Collection[str]) -> "Address":
        """`role` names the address in an error, such as "--to"."""
        scheme, _, rest = text.partition("://")
        scheme = scheme.lower()
        if scheme not in schemes:
            choices = ", ".join(f"{known}://" for known in schemes)
            raise CannotBroadcast(f"{role} must begin with one of {choices}")
        try:
            parts = urlsplit(text)
            host, port = parts.hostname or "", parts.port
        except ValueError:
            hint = "Write a password’s special characters as %2F, %23 and so on."
            raise CannotBroadcast(f"{role} has no valid host and port. {hint}") from None
        if scheme == "udp" and not port:
            raise CannotBroadcast(f"{role} needs a port, as in udp://239.0.0.1:5000")
        if scheme != "udp" and not host:
            raise CannotBroadcast(f"{role} names no host.")
        return cls(f"{scheme}://{rest}", scheme, host, port)

    def __str__(self) -> str:
        """Without the user, the path and the query: cameras and streaming services keep secrets in each."""
        parts = urlsplit(self.url)
        if "@" in parts.path + parts.query + parts.fragment:  # what looks like the host may be half a password
            return f"{self.scheme}://…"
        return f"{self.scheme}://{parts.netloc.rpartition('@')[2]}"


def cause_of(error: Exception) -> str:
    """The errors of FFmpeg print the whole address, so only their cause is taken."""
    if isinstance(error, av.ExitError | TimeoutError):
        return "nothing came in time"
    return getattr(error, "strerror", None) or type(error).__name__
