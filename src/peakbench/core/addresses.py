"""Network addresses."""

import ipaddress


def is_loopback(host: str | None) -> bool:
    """Say whether a host's name or IP address means this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
