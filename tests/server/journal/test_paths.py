"""A journal opens in any folder. `.ci/windows` also plays in a network one."""

from pathlib import PurePosixPath, PureWindowsPath

import pytest

from president.server.journal.files import read_only_uri


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\a b.sqlite"), "file:////nas/games/a%20b.sqlite"),
        (PureWindowsPath(r"C:\games\#1.sqlite"), "file:///C:/games/%231.sqlite"),
        (PurePosixPath("/games/why?.sqlite"), "file:///games/why%3F.sqlite"),
    ],
)
def test_the_uri_names_no_host(path, uri):
    assert read_only_uri(path) == f"{uri}?mode=ro"
