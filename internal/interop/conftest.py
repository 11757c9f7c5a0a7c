"""These tests drive the command that $PITH_COMMAND names with the official Python SDKs. bindings/test runs them."""

import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def pith():
    return os.environ["PITH_COMMAND"]


@pytest.fixture
def run(pith):
    return lambda *args, stdin: subprocess.run([pith, *args], input=stdin, capture_output=True, text=True, check=True).stdout
