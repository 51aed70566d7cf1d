"""Who may talk to one of our HTTP servers, and how much. It depends on no web framework."""

import hmac
import ipaddress
import math
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from dayjob.errors import UsageError
from dayjob_services.core import encode_text
from dayjob_services.core.tools import MAX_ARGUMENT_BYTES
from dayjob_services.office import LOOPBACK

TOKEN_VARIABLE = "DAYJOB_TOKEN"
MIN_TOKEN_CHARACTERS = 16
MAX_BODY_BYTES = MAX_ARGUMENT_BYTES
MAX_EPISODES = 32
IDLE_SECONDS = 900.0


class RefusedError(Exception):
    """A request that the server turns away, with this HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}


@dataclass
class Guard:
    """One server's rules. `allowed_hosts` are further names that clients reach it by.

    A server frees an episode whose client has been silent for `idle_seconds`, and counts a body's
    bytes itself where no `Content-Length` announces them.
    """

    host: str = LOOPBACK
    port: int = 0
    token: str | None = field(default=None, repr=False)
    allowed_hosts: Sequence[str] = ()
    max_episodes: int = MAX_EPISODES
    idle_seconds: float = IDLE_SECONDS
    max_body_bytes: int = MAX_BODY_BYTES
    live_episodes: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.host = self.host.strip().strip("[]").lower()
        if not self.host:
            raise UsageError(f"--host is empty. Leave it out to listen on {LOOPBACK}.")
        if not 0 <= self.port <= 65535:
            raise UsageError(f"--port {self.port} is no port. Give 1 to 65535, or 0 for any.")
        if self.max_episodes < 1 or not 0 < self.idle_seconds < math.inf:
            raise UsageError("--max-episodes and --idle-timeout are finite numbers above 0.")
        if self.token is None and not _is_loopback(self.host):
            raise UsageError(
                f"Other machines can reach {self.host}, so it needs a token. Set "
                f"{TOKEN_VARIABLE} to a secret, or leave out --host to listen on {LOOPBACK}."
            )
        if self.token is not None and not _is_usable(self.token):
            raise UsageError(
                f"{TOKEN_VARIABLE} needs {MIN_TOKEN_CHARACTERS} or more ASCII characters, "
                "without spaces. `openssl rand -hex 16` makes one."
            )

    def listen(self) -> socket.socket:
        """A socket on its host and port. Raises `UsageError` if that cannot be had."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            raise UsageError(
                f"Cannot listen on {self.host}, port {self.port}: {error.strerror}. "
                "Give another --port or --host."
            ) from error

    def url_of(self, listener: socket.socket, scheme: str = "http") -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{scheme}://{host}:{listener.getsockname()[1]}"

    def admit(self, headers: Mapping[str, str]) -> None:
        """Raises `RefusedError` unless a request with these headers may go on."""
        given = {name.lower(): value for name, value in headers.items()}
        host = given.get("host", "").lower()
        if not self._is_ours(_name_in(host)):
            raise RefusedError(
                421, "The Host header names another server. If it is this one, pass --allow-host."
            )
        own_origins = f"http://{host}", f"https://{host}"
        if "origin" in given and given["origin"].lower() not in own_origins:
            raise RefusedError(403, "Pages of another origin may not use this server.")
        if self.token is not None:
            scheme, _, offered = given.get("authorization", "").partition(" ")
            matches = hmac.compare_digest(encode_text(offered.strip()), self.token.encode())
            if scheme.lower() != "bearer" or not matches:
                raise RefusedError(401, "Send the server's token as `Authorization: Bearer TOKEN`.")
        length = given.get("content-length", "0")
        if length.isdecimal() and (len(length) > 18 or int(length) > self.max_body_bytes):
            raise self.too_large()

    def too_large(self) -> RefusedError:
        return RefusedError(413, f"The body is larger than {self.max_body_bytes:,} bytes.")

    @contextmanager
    def place(self) -> Iterator[None]:
        """Hold this for an episode's life. Raises `RefusedError` when none is free."""
        if self.live_episodes >= self.max_episodes:
            raise RefusedError(
                503,
                f"The server's limit of {self.max_episodes} live episodes is reached. "
                "Close one, or raise --max-episodes.",
            )
        self.live_episodes += 1
        try:
            yield
        finally:
            self.live_episodes -= 1

    def _is_ours(self, name: str) -> bool:
        allowed = {self.host, *(_name_in(each) for each in self.allowed_hosts)}
        if name and (name in allowed or _is_loopback(name)):
            return True
        # A page that rebinds DNS arrives under a name, so a bare address is safe to accept.
        return not _is_loopback(self.host) and _address(name) is not None


def _name_in(host: str) -> str:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == host and "@" not in host else ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def _is_usable(token: str) -> bool:
    return len(token) >= MIN_TOKEN_CHARACTERS and all("!" <= each <= "~" for each in token)
