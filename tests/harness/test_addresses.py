"""No key leaves this machine without TLS. Nothing here connects anywhere, or asks a name server."""

import socket
from ipaddress import ip_address
from unittest.mock import Mock

import pytest

from grader.errors import UsageError
from grader.harness.addresses import scheduler_address
from grader.harness.cluster import Cluster
from grader.harness.options import Options

NAMES = {"here": ["::1", "127.0.0.1"], "there": ["192.0.2.1"], "both": ["127.0.0.1", "192.0.2.1"]}
HERE = "tcp://127.0.0.1:8786"


@pytest.fixture(autouse=True)
def name_server(monkeypatch):
    def resolve(host, port):
        try:
            numbers = NAMES.get(host) or [str(ip_address(host))]
        except ValueError:
            raise socket.gaierror from None
        return [(None, None, None, "", (number, port)) for number in numbers]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)


@pytest.fixture
def dask(monkeypatch):
    """Stands in for the class of Dask's client."""
    monkeypatch.setattr("distributed.Client", client := Mock())
    return client


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("127.0.0.1:8786", HERE),
        ("tcp://here:8786", HERE),
        ("tcp://[::1]:8786", "tcp://[::1]:8786"),
        ("tls://there:8786", "tls://there:8786"),
    ],
)
def test_loopback_and_tls_are_accepted(given, used):
    assert scheduler_address(given) == used


@pytest.mark.parametrize(
    "address",
    ["192.0.2.1:1", "there:1", "ws://there:1", "both:1", "unknown:1", "0.0.0.0:1", ":1", "127.0.0.1.there:1"],
)
def test_any_other_address_is_refused_before_connecting(dask, address):
    with pytest.raises(UsageError, match="TLS"):
        Cluster(None, {}, Options(), address)
    dask.assert_not_called()


@pytest.mark.parametrize(
    ("scheduler", "worker", "listening", "cause"),
    [
        (["tcp://0.0.0.0:8786"], HERE, HERE, "scheduler"),
        (["tls://0.0.0.0:8786", "tcp://[::]:8788"], HERE, HERE, "scheduler"),
        ([HERE], "tcp://192.0.2.1:1", HERE, "worker"),
        ([HERE], HERE, "tcp://0.0.0.0:1", "worker"),
    ],
)
def test_a_cluster_that_also_listens_beyond_loopback_gets_no_key(dask, scheduler, worker, listening, cause):
    client = dask.return_value
    client.run_on_scheduler.return_value = scheduler
    client.nthreads.return_value = {worker: 1}
    client.run.return_value = {worker: [listening]}
    with pytest.raises(UsageError, match=f"{cause} listens beyond loopback"):
        Cluster(None, {}, Options(), HERE)
    client.submit.assert_not_called()
    client.close.assert_called_once()
