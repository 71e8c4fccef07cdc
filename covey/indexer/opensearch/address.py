"""Where an index is, and how to sign in. No message here repeats what may hold a secret."""

import base64
import os
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from covey.errors import InputError
from covey.hosts import is_loopback

USER = "COVEY_OPENSEARCH_USER"
PASSWORD = "COVEY_OPENSEARCH_PASSWORD"

_PORTS = {"http": 80, "https": 443}
_MALFORMED = "An OpenSearch index is named like http://localhost:9200/name, with nothing after it."


class Address(NamedTuple):
    url: str
    secure: bool
    host: str
    port: int
    prefix: str  # the path under which a proxy serves OpenSearch
    name: str  # of an index or an alias, or a pattern


def parse_address(url: str) -> Address:
    if "@" in url:
        raise InputError(f"Leave credentials out of the address, and set {USER} and {PASSWORD}.")
    try:
        parts = urlsplit(url.rstrip("/"))
        port = parts.port or _PORTS[parts.scheme]
    except (KeyError, ValueError):
        raise InputError(_MALFORMED) from None
    prefix, _, name = parts.path.rpartition("/")
    name = unquote(name)
    # The server's own endpoints start with an underscore.
    if not parts.hostname or parts.query or parts.fragment or not name.strip(".") or name[0] == "_":
        raise InputError(_MALFORMED)
    return Address(parts.geturl(), parts.scheme == "https", parts.hostname, port, prefix, name)


def basic_token(address: Address) -> str:
    """The environment's credentials for HTTP basic authentication, or "" if it has none."""
    user, password = os.environ.get(USER, ""), os.environ.get(PASSWORD, "")
    if not user and not password:
        return ""
    if not user or not password:
        raise InputError(f"Set both {USER} and {PASSWORD}, or neither.")
    if not address.secure and not is_loopback(address.host):
        raise InputError(
            f"The password would reach {address.host} unencrypted. "
            f"Use https, or unset {USER} and {PASSWORD}."
        )
    return base64.b64encode(os.fsencode(f"{user}:{password}")).decode()
