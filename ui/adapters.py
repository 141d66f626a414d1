"""The addresses at which other devices can reach this machine. They are read, not looked up."""

import re
import socket
from typing import Any

import psutil

EVERYWHERE = ("0.0.0.0", "::")
VIRTUAL_NAMES = re.compile(
    r"docker|podman|lxc|lxd|cni|br-|bridge|virbr|veth(?!ernet)|vmnet|vboxnet|u?tun|tap|wg|zt|ppp"
    r"|vethernet \((wsl|default switch|nat|docker)"
    r"|.*(virtual|vmware|vpn|tailscale|zerotier|wireguard|bluetooth|\*)",
    re.IGNORECASE,
)
# Windows calls VirtualBox's adapter just "Ethernet 2", but its hardware address tells.
VIRTUAL_HARDWARE = ("0a:00:27", "00:50:56:c0")


def names_of(host: str) -> list[str]:
    """Where browsers find the app, the likeliest first."""
    if host not in EVERYWHERE:
        return [f"[{host}]" if ":" in host else host]
    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    adapters = sorted(psutil.net_if_addrs().items(), key=lambda pair: _is_virtual(*pair))
    connected = [one for name, addresses in adapters if name not in down for one in addresses]
    own = [one.address for one in connected if one.family == socket.AF_INET]
    return [*(one for one in own if not one.startswith(("127.", "169.254."))), "localhost"]


def _is_virtual(name: str, addresses: list[Any]) -> bool:
    written = (one.address.lower().replace("-", ":") for one in addresses)
    return bool(VIRTUAL_NAMES.match(name)) or any(a.startswith(VIRTUAL_HARDWARE) for a in written)
