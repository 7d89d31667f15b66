"""Builds the pages, so that every wheel carries them."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Pages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # A checkout builds its own, with `npm run build`.
        if not (npm := shutil.which("npm")):
            raise RuntimeError("Building Hearthside's pages needs Node 20 or newer, and npm is not on PATH.")
        source = Path(self.root, "ui_resources")
        if not (source / "node_modules").exists():
            subprocess.run([npm, "ci", "--omit=dev"], cwd=source, check=True)
        subprocess.run([npm, "run", "build"], cwd=source, check=True)
        build_data["artifacts"].append("/layers/core/hearthside/server/static")
