import fcntl
import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from cdk_app import ROOT
from tests.aws.rehearsal.stack import Rehearsal

CLIENTS = Path(__file__).with_name("clients")


@pytest.fixture(scope="session")
def assembly(tmp_path_factory):
    """What `make synth` writes, made once however many workers ask for it."""
    if given := os.environ.get("REHEARSE_ASSEMBLY"):
        return Path(given).resolve()
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    out, said = shared / "cdk.out", shared / "synth.txt"
    with (shared / "synth.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not said.exists():
            command = [sys.executable, "-m", "cdk_app", "synth", "--runnable", "--out", out]
            done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stdout + done.stderr
            said.write_text(done.stdout)
    for line in said.read_text().splitlines():
        if line.startswith("Not checked"):
            warnings.warn(line, stacklevel=1)
    return out


@pytest.fixture(scope="module")
def deployed(assembly, tmp_path_factory):
    with Rehearsal(assembly, tmp_path_factory.mktemp("lambda")) as rehearsal:
        yield rehearsal


@pytest.fixture
def stack(deployed):
    """The deployed stack with no households. Its functions stay warm between tests."""
    deployed.empty()
    yield deployed
    assert not deployed.account.denied


@pytest.fixture(scope="session")
def node():
    """Runs a script beside the official TypeScript packages, on the Node that they ask for."""
    path = f"{CLIENTS / 'node_modules/.bin'}{os.pathsep}{os.environ['PATH']}"
    assert (CLIENTS / "node_modules").is_dir(), "run: npm --prefix tests/aws/clients ci"

    def run(*arguments):
        command = [shutil.which("node", path=path), *arguments]
        return subprocess.run(command, cwd=CLIENTS, capture_output=True, text=True, timeout=180, check=False)

    return run
