import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), ROOT / "benchmarks/peers/README.md", *ROOT.glob("docs/**/*.md")]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    links = [
        (page, page.parent / path if path else page, anchor)
        for page in PAGES
        for path, anchor in re.findall(
            r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)[)"]', page.read_text("utf-8")
        )
    ]
    assert len(links) > 30
    for page, target, anchor in links:
        assert target.exists() and (not anchor or anchor in anchors(target)), (page, target, anchor)
