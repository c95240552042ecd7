"""Where a key may be sent. Without TLS, anyone who can reach a Dask cluster can read all that it holds."""

import socket
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from grader.errors import UsageError

_WITH_TLS = ("tls", "wss")


def scheduler_address(address: str) -> str:
    """The address to connect to. A name is replaced by its number, so that it cannot mean another by then."""
    scheme, host, port = _parts(address)
    if scheme in _WITH_TLS:
        return address
    number = _loopback_number(host)
    if number is None:
        raise _refusal(f"{address} is not on this machine's loopback")
    host = f"[{number}]" if ":" in number else number
    return f"{scheme}://{host}:{port}" if port else f"{scheme}://{host}"


def require_private(role: str, listening: Iterable[str]) -> None:
    """A scheduler or worker that we reach on loopback may be listening to the network as well."""
    for address in listening:
        scheme, host, _ = _parts(address)
        if scheme not in (*_WITH_TLS, "inproc") and _loopback_number(host) is None:
            raise _refusal(f"{role} listens beyond loopback, at {address}")


def _parts(address: str) -> tuple[str, str, int | None]:
    try:
        url = urlsplit(address if "://" in address else f"tcp://{address}")
        return url.scheme, url.hostname or "", url.port
    except ValueError:
        raise UsageError(f"{address} is not an address. Write one such as tls://HOST:8786.") from None


def _loopback_number(host: str) -> str | None:
    """None unless all that `host` stands for is loopback. IPv4 comes first, as Dask listens there."""
    try:
        numbers = sorted({str(found[4][0]) for found in socket.getaddrinfo(host, None)})
    except (OSError, UnicodeError):
        return None
    return numbers[0] if all(ip_address(number).is_loopback for number in numbers) else None


def _refusal(cause: str) -> UsageError:
    return UsageError(
        f"{cause}, and without TLS anyone who reaches the cluster could read the answers. Set up Dask's TLS and "
        "give a tls:// address, or start the scheduler and workers here with --host 127.0.0.1."
    )
