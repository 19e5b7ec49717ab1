"""Tiny wheels for the launcher's tests. This file is also their build backend, as `wheels`."""

import zipfile
from pathlib import Path


def make_wheel(folder, name, files, version=1, tag="py3-none-any"):
    metadata = f"{name}-{version}.dist-info"
    files = files | {
        f"{metadata}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{metadata}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    record = f"{metadata}/RECORD"
    files[record] = "".join(f"{path},,\n" for path in [*files, record])
    wheel = Path(folder, f"{name}-{version}-{tag}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return wheel


def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    """Like setuptools, it notes the folder's full path, which a move makes wrong."""
    finder = f"import sys; sys.path.append({str(Path.cwd())!a})\n"
    return make_wheel(wheel_directory, "game", {"game.pth": finder}).name
