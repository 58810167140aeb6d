"""The installer, with the real uv, on a wheel and a model hub made here."""

import hashlib
import subprocess
import zipfile
from dataclasses import replace

import pytest

from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe, ModelFile
from peakbench.catalogue.install import InstallError, install
from peakbench.catalogue.servers import folder_of, is_installed

WEIGHTS = ModelFile("maker/model", "weights.bin", hashlib.sha256(b"weights").hexdigest())


@pytest.fixture
def entry(tmp_path, monkeypatch):
    monkeypatch.setenv("PEAKBENCH_CACHE", str(tmp_path / "a cache"))
    monkeypatch.setenv("HF_ENDPOINT", tmp_path.as_uri())
    (tmp_path / "maker/model/resolve/main").mkdir(parents=True)
    (tmp_path / "maker/model/resolve/main/weights.bin").write_bytes(b"weights")
    wheel = tmp_path / "hello-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("hello.py", "def main():\n    print('hello')\n")
        archive.writestr("hello-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: hello\nVersion: 1\n")
        archive.writestr("hello-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("hello-1.dist-info/entry_points.txt", "[console_scripts]\nhello = hello:main\n")
        archive.writestr("hello-1.dist-info/RECORD", "")
    recipe = InstallRecipe(pip=(str(wheel),), python=">=3.11", model_files={"model/weights.bin": WEIGHTS})
    return CatalogueEntry("hello", "utility", "Greets.", recipe, "hello")


def test_an_install_is_compiled_complete_and_done_once(entry):
    install(folder_of(entry), entry.recipe)
    folder = folder_of(entry)
    assert list(folder.glob("env/lib/*/site-packages/__pycache__/hello.*.pyc"))
    assert subprocess.check_output([folder / "env/bin/hello"], text=True) == "hello\n"
    assert (folder / "model/weights.bin").read_bytes() == b"weights"
    (folder / "mark").touch()
    install(folder_of(entry), entry.recipe)
    assert (folder / "mark").exists()
    assert not is_installed(replace(entry, recipe=replace(entry.recipe, prepare="pass")))


def test_a_model_file_that_differs_is_refused_and_a_retry_finishes(entry, tmp_path):
    served = tmp_path / "maker/model/resolve/main/weights.bin"
    served.write_bytes(b"other")
    with pytest.raises(InstallError, match="not the pinned file"):
        install(folder_of(entry), entry.recipe)
    assert not is_installed(entry)
    served.write_bytes(b"weights")
    install(folder_of(entry), entry.recipe)
    assert is_installed(entry)
