"""bindings/test runs these against the installed wheel."""

import subprocess
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture
def command():
    path = Path(sysconfig.get_path("scripts"), "pith")
    return lambda *args, stdin=b"": subprocess.run([path, *args], input=stdin, capture_output=True, check=True).stdout


@pytest.fixture
def orders():
    return (Path(__file__).parents[3] / "examples/data/orders.json").read_bytes()
