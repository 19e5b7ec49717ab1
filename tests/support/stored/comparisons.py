"""A later version may add to what a release gave, but not drop or change any of it."""

import pytest


def without_additions(new, old):
    """`new`, less the keys that `old` lacks at any depth."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(without_additions, new, old))
    return new


def assert_in_order(wanted, found):
    """`found` has all of `wanted`, in order, perhaps with other items between."""
    assert wanted, "nothing to look for"
    rest = iter(found)
    for index, item in enumerate(wanted):
        if item not in rest:
            pytest.fail(f"{item} is missing after {wanted[:index][-5:]}, in:\n{found}")
