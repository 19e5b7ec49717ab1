"""Prints what pyproject.toml requires, one a line, for `pip --requirement`.

python .ci/requirements.py [--lowest] [EXTRA ...]
"""

import argparse
import re
import tomllib
from pathlib import Path


def pinned_to_its_floor(requirement: str) -> str:
    if ";" in requirement:  # one platform's ceiling, beside the package's own range
        return requirement
    found = re.fullmatch(r"([\w.-]+)>=([\d.]+)(,<[\d.]+)?", requirement)
    if not found:
        raise SystemExit(
            f"Cannot find the lowest version in {requirement!r}: write NAME>=LOW,<HIGH."
        )
    return f"{found[1]}=={found[2]}"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--lowest", action="store_true")
    parser.add_argument("extras", nargs="*")
    options = parser.parse_args()
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    requirements = settings["build-system"]["requires"] + settings["project"]["dependencies"]
    for extra in options.extras:
        requirements += settings["project"]["optional-dependencies"][extra]
    for requirement in requirements:
        print(pinned_to_its_floor(requirement) if options.lowest else requirement)


if __name__ == "__main__":
    main()
