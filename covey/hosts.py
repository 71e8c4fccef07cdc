"""Telling this machine from others, which decides where a secret or a document may go."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
