"""These tests drive the built command with the official Python SDKs."""

import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def pith(tmp_path_factory):
    command = tmp_path_factory.mktemp("bin") / "pith"
    subprocess.run(["go", "build", "-o", command, "./cmd/pith"], cwd=Path(__file__).parents[2], check=True)
    return str(command)


@pytest.fixture
def run(pith):
    return lambda *args, stdin: subprocess.run([pith, *args], input=stdin, capture_output=True, text=True, check=True).stdout
