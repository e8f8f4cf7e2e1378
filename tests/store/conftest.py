import shutil
import socket

import pytest

from tests.store.operating import Operator


@pytest.fixture(autouse=True)
def connections(monkeypatch):
    """The hosts that the test connected to. Any but this machine fails it before a packet leaves."""
    hosts, resolve = [], socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"{host} is not this machine")
        hosts.append(host)
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setenv("no_proxy", "*")
    return hosts


@pytest.fixture
def empty(tmp_path):
    return Operator(tmp_path)


@pytest.fixture(scope="session")
def first_day(tmp_path_factory):
    operator = Operator(tmp_path_factory.mktemp("first-day"))
    assert operator.build().status == 0
    return operator.store


@pytest.fixture
def operator(empty, first_day):
    """An operator whose store holds one snapshot of the hub."""
    shutil.copytree(first_day, empty.store)
    return empty
