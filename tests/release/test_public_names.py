"""What a release's docs promise to those who import it."""

import json
import re

from tests.release.commands import output_of

PAGES = ("docs/library.md", "docs/bots.md", "docs/protocol.md", "docs/rules.md")
# The classes that have a section of the docs. The others have a row in a table.
SECTIONS = {
    "View": "A seat's view",
    "Position": "The simulator",
    "Move": "The simulator",
    "Rules": "House rules",
    "Client": "A client for scripts",
    "ConnectionEnded": "A client for scripts",
    "State": "State",
}
READ_RULES = """
import json, sys
from president import parse_rules
names, choices = json.loads(sys.argv[1])
rules = {f"{preset} {changes}": parse_rules(preset, changes) for preset, changes in choices}
print(json.dumps({key: {name: getattr(r, name) for name in names} for key, r in rules.items()}))
"""


def section(docs, title):
    return re.search(rf"(?ms)^#+ {title}\n(.*?)(?=^#|\Z)", docs)[1]


def code_about(docs, name):
    """All that is set as code where the docs describe a class or a function."""
    on_the_wire = re.sub(r"\B([A-Z])", r"_\1", name).lower()
    rows = re.findall(rf"(?m)^\| `(?:{name}|{on_the_wire})\b.*", docs)
    text = section(docs, SECTIONS[name]) if name in SECTIONS else "\n".join(rows)
    return " ".join(re.findall(r"`([^`\n]+)`", text)).replace("-", "_")


def documented(names, docs):
    """Those of the names that the docs give, with those of their parameters that they give."""
    promised = {}
    for name, parameters in names.items():
        parent, _, last = name.rpartition(".")
        is_member = parent in names
        code = code_about(docs, parent.rpartition(".")[2] if is_member else last)
        outside_parentheses = re.sub(r"\(.*?\)", " ", code)
        if is_member and not re.search(rf"\b{last}\b", outside_parentheses):
            continue
        if last[0].isupper() and f"{last}(" not in docs:
            parameters = None  # users are handed these, and never make one
        promised[name] = parameters and {
            key: parameter
            for key, parameter in parameters.items()
            if re.search(rf"\b{key}\b", code) or parameter["required"]
        }
    return promised


def broken_calls(old, new):
    """The parameters for which a call that suited `old` fails, or means something else."""
    if new is None:
        return ["no longer callable"]
    broken = [name for name in new if new[name]["required"] and name not in old]
    for name, was in old.items():
        now = new.get(name)
        if not (
            now
            and now["by_name"] >= was["by_name"]
            and was["position"] in (None, now["position"])
            and (was["required"] or (now["default"], now["required"]) == (was["default"], False))
        ):
            broken.append(name)
    return broken


def test_every_documented_name_is_there_with_its_parameters(release, head):
    docs = "\n".join(map(release.page, PAGES))
    address = release.serve().address
    promised = documented(release.ask("list_names.py", address), docs)
    assert {"president.Match.scores", "president.client.Turn.legal"} < set(promised)
    assert "give_up_after" in promised["president.client.connect"]

    names = head.ask("list_names.py", address)
    assert set(promised) - set(names) == set()
    calls = {
        name: broken_calls(old, names[name]) for name, old in promised.items() if old is not None
    }
    assert {name: broken for name, broken in calls.items() if broken} == {}


def test_every_documented_rule_and_preset_means_the_same(release, head):
    page = release.page("docs/rules.md")
    rules = re.findall(r"(?m)^\| `([\w-]+)` \|(.*?)\|", section(page, "House rules"))
    choices = [(name, []) for name in re.findall(r"(?m)^\| `(\w+)`", section(page, "Presets"))]
    for name, values in rules:
        choices += [("classic", [f"{name}={value}"]) for value in re.findall("`(.+?)`", values)]
    assert ("lycee", []) in choices and ("classic", ["equal=match"]) in choices

    asked = json.dumps([[name.replace("-", "_") for name, _ in rules], choices])
    old, new = (
        json.loads(output_of(side.version.python, "-c", READ_RULES, asked))
        for side in (release, head)
    )
    assert new == old
