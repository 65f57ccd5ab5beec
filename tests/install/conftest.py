"""Builds the sdist, a wheel from it, and environments outside the checkout that hold the wheel.

Nothing is downloaded. What the wheel says that it needs is linked in from the environment that runs
the tests, and nothing else is, so a dependency that is not declared is missed as a user would.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import PathDistribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def link(original, path):
    """Windows lets few users make a symbolic link, so there it is a copy."""
    if os.name != "nt":
        path.symlink_to(original)
    elif original.is_dir():
        shutil.copytree(original, path)
    else:
        shutil.copy(original, path)


class Environment:
    """A virtual environment with the wheel and some of its extras."""

    def __init__(self, folder, wheel, *extras):
        self.folder = folder
        venv.create(folder, symlinks=os.name != "nt")
        self.scripts = Path(sysconfig.get_path("scripts", "venv", {"base": folder}))
        self.packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        pip = [sys.executable, "-m", "pip", "--python", folder, "install"]
        subprocess.run([*pip, "-q", "--no-index", "--no-deps", "--no-compile", wheel], check=True)
        self._link_needs(PathDistribution(next(self.packages.glob("hoyle-*.dist-info"))), extras)

    def _link_needs(self, package, extras):
        for need in map(Requirement, package.requires or ()):
            if need.marker and not any(need.marker.evaluate({"extra": e}) for e in ("", *extras)):
                continue
            needed = distribution(need.name)
            for name in {file.parts[0] for file in needed.files} - {"..", "__pycache__"}:
                if not (self.packages / name).exists():
                    link(needed.locate_file(name), self.packages / name)
            self._link_needs(needed, need.extras)

    def start(self, program, *arguments, **options):
        variables = {name: value for name, value in os.environ.items() if "PYTHON" not in name}
        command = [self.scripts / program, *arguments]
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=variables | {"PYTHONIOENCODING": "utf-8"},
            encoding="utf-8",
            **options,
        )

    def run(self, program, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with self.start(program, *arguments, **pipes) as process:
            out, err = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Asked for neither form, `build` makes the sdist, and then the wheel from that."""
    folder = tmp_path_factory.mktemp("dist")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(command, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def bare(wheel, tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("bare"), wheel)


@pytest.fixture(scope="session")
def with_extras(wheel, tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("extras"), wheel, "fast", "table")
