"""Put each service where its clients look by default: a private hosts file, and our own TLS."""

import ssl
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from dayjob.sandbox.link import Address
from dayjob_services.core import Endpoint
from dayjob_services.office import LOOPBACK

if TYPE_CHECKING:
    import trustme

CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
CERTIFICATE_VARIABLES = (
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "HTTPLIB2_CA_CERTS",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
)


def _host_addresses(endpoints: Sequence[Endpoint]) -> dict[str, str]:
    """Hosts that share a port, as all do on 443, are told apart by loopback address."""
    users = Counter(endpoint.port for endpoint in endpoints)
    crowded = [host for each in endpoints if users[each.port] > 1 for host in each.hosts]
    addresses = {host: LOOPBACK for endpoint in endpoints for host in endpoint.hosts}
    addresses |= {host: f"127.0.1.{number}" for number, host in enumerate(crowded, start=1)}
    return addresses | dict.fromkeys(("localhost", "workstation", LOOPBACK), LOOPBACK)


def default_places(endpoints: Sequence[Endpoint]) -> list[tuple[Address, Endpoint]]:
    """Each address and port that clients try by default, with the endpoint to serve there."""
    addresses = _host_addresses(endpoints)
    places = {(addresses[host], each.port): each for each in endpoints for host in each.hosts}
    return list(places.items())


def hosts_file(endpoints: Sequence[Endpoint]) -> str:
    """The sandbox's `/etc/hosts`."""
    addresses = _host_addresses(endpoints)
    hosts = sorted(addresses, key=lambda host: host != "localhost")
    return "".join(f"{addresses[host]} {host}\n" for host in hosts if host != LOOPBACK)


def authority_certificate() -> bytes:
    """The certificate that a sandbox must trust, as PEM."""
    return _authority().cert_pem.bytes()


@cache
def server_context(hosts: tuple[str, ...]) -> ssl.SSLContext:
    """TLS for a service with these names."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    _authority().issue_cert(*hosts).configure_cert(context)
    return context


@cache
def _authority() -> "trustme.CA":
    """Its key stays in this process, and only our sandboxes trust it."""
    import trustme

    return trustme.CA()
