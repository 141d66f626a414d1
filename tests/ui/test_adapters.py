"""Which of a machine's addresses a class is offered first, on made-up machines."""

import socket
from types import SimpleNamespace

import pytest

from gatelab.ui.adapters import names_of

REAL = "192.0.2.7"


def pretend(monkeypatch, adapters, down=(), hardware=None):
    def addresses(name):
        own = SimpleNamespace(family=socket.AF_INET, address=adapters[name])
        return [SimpleNamespace(family=-1, address=(hardware or {}).get(name, "3C-22-FB-00")), own]

    states = {name: SimpleNamespace(isup=name not in down) for name in adapters}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {name: addresses(name) for name in adapters})
    monkeypatch.setattr("psutil.net_if_stats", lambda: states)


@pytest.mark.parametrize(
    ("virtual", "real"),
    [
        ("docker0", "wlp3s0"),
        ("br-5f2a", "eth0"),
        ("virbr0", "enp0s31f6"),
        ("tailscale0", "wlan0"),
        ("utun3", "en0"),
        ("bridge100", "en0"),
        ("vEthernet (WSL (Hyper-V firewall))", "Wi-Fi"),
        ("vEthernet (Default Switch)", "vEthernet (External)"),
        ("VMware Network Adapter VMnet8", "이더넷"),
        ("로컬 영역 연결* 2", "Wi-Fi"),
        ("Ethernet 2", "Ethernet"),
    ],
)
def test_a_real_adapter_comes_before_a_virtual_one(monkeypatch, virtual, real):
    virtualbox = {"Ethernet 2": "0A-00-27-00-00-0F"}
    pretend(monkeypatch, {virtual: "198.51.100.1", real: REAL}, hardware=virtualbox)
    assert names_of("0.0.0.0") == [REAL, "198.51.100.1", "localhost"]


def test_adapters_that_lead_nowhere_are_left_out(monkeypatch):
    adapters = {"lo": "127.0.0.1", "eth0": "198.51.100.1", "eth1": "169.254.0.1", "wifi": REAL}
    pretend(monkeypatch, adapters, down=["eth0"])
    assert names_of("0.0.0.0") == [REAL, "localhost"]
    assert names_of("127.0.0.1") == ["127.0.0.1"]
