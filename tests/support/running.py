"""The installed command, and a real server on loopback."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "hearthside"]
DATASETS = Path(os.environ.get("HEARTHSIDE_DATASETS") or Path(__file__).parents[3] / "shared/data")

needs_datasets = pytest.mark.skipif(not DATASETS.is_dir(), reason="the data sets are not beside the checkout")


def until(condition, seconds=20):
    """Wait, for a bounded time, on something that another process does."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Server:
    """`hearthside serve` in its own process."""

    def __init__(self, data, *flags, command=COMMAND, env=None):
        self.data, self.flags, self.command, self.env, self.port = data, flags, command, env, 0

    def __enter__(self):
        arguments = ["serve", "--port", str(self.port), "--data", str(self.data), "--offline", *self.flags]
        self.process = subprocess.Popen(
            [*self.command, *arguments], stdout=subprocess.PIPE, text=True, env=self.env, cwd=self.data
        )
        # The port is listening before the address is printed.
        self.url, self.port = re.search(
            r"(http://127\.0\.0\.1:(\d+))", self.process.stdout.readline()
        ).groups()
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    def run(self, *arguments):
        """Another command beside the server. Returns what it printed."""
        command = [*self.command, *arguments, "--data", str(self.data)]
        done = subprocess.run(
            command, capture_output=True, text=True, env=self.env, cwd=self.data, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def demo(self, kind):
        return json.loads(self.run("demo", "new", kind, "--json"))

    def messages(self, household):
        return json.loads(self.run("messages", household, "--json"))
