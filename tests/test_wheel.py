import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = "acquisition classifier cli corpus data lexicon migrations workflows".split()


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """The wheel, built from a copy so that no build folder is left in the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    source = folder / "source"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package)
    # A checkout that has been used holds bytecode among its data.
    for place in ("data", "data/starter"):
        (source / place / "__pycache__").mkdir(exist_ok=True)
        (source / place / "__pycache__" / "stale.pyc").touch()
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    built = subprocess.run(
        [sys.executable, "-c", build], cwd=source, capture_output=True, text=True
    )
    assert built.returncode == 0, built.stderr
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_the_wheel_holds_all_code_data_templates_and_migrations_and_nothing_else(unpacked):
    wanted = {f"{package}/{name}" for package in PACKAGES for name in files(ROOT / package)}
    assert files(unpacked / "cuebook") == {name for name in wanted if "__pycache__" not in name}
    (metadata,) = (path for path in unpacked.iterdir() if path.name != "cuebook")
    assert {"licenses/LICENSE", "licenses/data/words/english-LICENSE.txt"} <= files(metadata)


def test_the_wheel_runs_the_loop_in_any_folder(unpacked, tmp_path):
    # Without -S, an editable install would make up for what the wheel lacks.
    libraries = [path for path in sys.path if path.endswith("-packages")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(unpacked), *libraries])}
    environment["CUEBOOK_DB"] = "cuebook.db"
    environment["PYTHONDONTWRITEBYTECODE"] = "1"
    command = [sys.executable, "-S", "-m", "cuebook.cli", "run", unpacked / "cuebook/data/sample"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "sample@1" in done.stdout
