"""A function's instance: a process that has only what the template gives it."""

import json
import subprocess
import threading
from pathlib import Path

from tests.aws.rehearsal.templates import REGION


class Crashed(Exception):
    """The handler raised, which Lambda would count as an error."""


class Instance:
    def __init__(self, templates, name, python, folder, around):
        """`around` turns the template's environment into one that reaches the stand-ins."""
        function, layers = templates.of("Lambda::Function")[name], templates.of("Lambda::LayerVersion")
        code = templates.asset(function["Code"]["S3Key"])
        paths = [
            templates.asset(layers[layer]["Content"]["S3Key"]) / "python" for layer in function["Layers"]
        ]
        environment = {
            "_HANDLER": function["Handler"],
            "LAMBDA_TASK_ROOT": str(code),
            "AWS_LAMBDA_FUNCTION_NAME": name,
            "AWS_LAMBDA_INITIALIZATION_TYPE": "snap-start" if "SnapStart" in function else "on-demand",
            "AWS_REGION": REGION,
            "AWS_DEFAULT_REGION": REGION,
            "AWS_ACCESS_KEY_ID": name,
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_EC2_METADATA_DISABLED": "true",
            "HOME": str(folder),
            "TMPDIR": str(folder),
            **around(function["Environment"]["Variables"]),
        }
        folder.mkdir()
        self.log, self._lock = folder / "log", threading.Lock()
        # Processor seconds, for each call and for starting.
        self.calls, self.loading = [], None
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                [python, "-I", "-S", "-B", Path(__file__).with_name("runtime.py"), code, *paths],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment,
                cwd=code,
                text=True,
            )

    def invoke(self, event, ahead):
        with self._lock:
            assert self._process.poll() is None, self.log.read_text()
            self._process.stdin.write(
                json.dumps([event, ahead], default=lambda time: time.timestamp()) + "\n"
            )
            self._process.stdin.flush()
            line = self._process.stdout.readline()
        assert line, self.log.read_text()
        reply = json.loads(line)
        self.calls.append(reply["processor"])
        self.loading = reply["loading"]
        if "error" in reply:
            raise Crashed(f"{reply['error']}\n{self.log.read_text()[-2000:]}")
        return reply["result"]

    def stop(self):
        self._process.kill()
        self._process.wait()
