"""Builds the front end, and puts it and the migrations inside the wheel."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a checkout is served from where it lies
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Genotell from source needs Node.js 26 or later.")
        frontend = Path(self.root, "frontend")
        if not (frontend / "node_modules").is_dir():
            subprocess.run(
                [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=frontend, check=True
            )
        # Its own folder, so that a service running from this checkout is not disturbed.
        subprocess.run(
            [npm, "run", "build", "--", "--outDir", "dist-wheel"], cwd=frontend, check=True
        )
        build_data["force_include"] |= {
            "frontend/dist-wheel": "genotell/frontend/dist",
            "migrations": "genotell/migrations",
        }
