"""The docs against the product."""

import re
from pathlib import Path

import pytest

import proofs
from docs.generate import PAGES
from rewrites import limits
from semantics.execution.frame import MAX_EXECUTED_OPS
from semantics.execution.layout import MAX_ELEMENTS

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()
DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", PAGES)
def test_a_generated_page_is_current(name):
    assert (ROOT / "docs" / name).read_text() == PAGES[name](), "run: python docs/generate.py"


def test_the_readme_shows_the_real_counterexample(monkeypatch):
    monkeypatch.chdir(ROOT)
    example = Path("docs/narrowing.mlir")
    assert example.read_text() in README
    shown = re.search(r"\$ mlir-refine opt .*?\n(.*?)  \.\.\.\n```", README, re.DOTALL)[1]
    report = proofs.render(proofs.opt(example, explore=True, timeout=60))
    # The last two lines hold the input, of which a busy machine may find another.
    assert report.splitlines()[:3] == shown.splitlines()[:3]


TRUSTED = re.findall(r"\| (`.*\.py`) \| ([\d,]+) \|", (ROOT / "docs/proved.md").read_text())


@pytest.mark.parametrize(("places", "stated"), TRUSTED, ids=[places for places, _ in TRUSTED])
def test_the_size_of_trusted_code_is_about_right(places, stated):
    files = [file for pattern in re.findall("`(.*?)`", places) for file in ROOT.glob(pattern)]
    lines = sum(len(file.read_text().splitlines()) for file in files)
    assert lines == pytest.approx(int(stated.replace(",", "")), rel=0.15)


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(document):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[^)]*)?\)", document.read_text())
    assert [target for target in targets if not (document.parent / target).exists()] == []
    assert document.parent == ROOT or f"(docs/{document.name})" in README


@pytest.mark.parametrize(
    ("page", "words", "limit"),
    [
        ("rewrites.md", "| {} MiB |", limits.MAX_FILE_BYTES // 2**20),
        ("rewrites.md", "brackets | {} |", limits.MAX_NESTING),
        ("rewrites.md", "| {} bits |", limits.MAX_INTEGER_WIDTH),
        ("rewrites.md", "splat | {} |", limits.MAX_CONSTANT_ELEMENTS),
        ("rewrites.md", "family | {} |", limits.MAX_INSTANCES),
        ("proved.md", "| {} elements in", MAX_ELEMENTS),
        ("proved.md", "| {} members", limits.MAX_AGGREGATE_MEMBERS),
        ("proved.md", "| {} ops executed", MAX_EXECUTED_OPS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_stated_limit_is_the_real_one(page, words, limit):
    assert words.format(f"{limit:,}") in (ROOT / "docs" / page).read_text()
