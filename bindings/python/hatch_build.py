"""Builds the pith command into the wheel."""

import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import cast

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig


class CommandHook(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        checkout = Path(self.root).parents[1]
        command = Path(self.folder.name, "pith.exe" if os.name == "nt" else "pith")
        build = ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", str(command), "./cmd/pith"]
        subprocess.run(build, cwd=checkout, check=True)

        included = cast(dict[str, str], build_data["force_include"])
        included[str(command)] = f"pith_codec/{command.name}"
        included[str(checkout / "LICENSE")] = "pith_codec/LICENSE"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
