import base64
import hashlib
import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from proofs.reports.html import render
from proofs.result import Instance, Report, Standing
from rewrites.claim import Verdict
from semantics.ir import Location

CHROMIUM = shutil.which("chromium")
OFFLINE = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1280,900"""
PRELUDE = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((each) => each.textContent);
const shown = () => all("main > details").filter((each) => each.checkVisibility());
const seen = {};
"""


@pytest.fixture
def browse(tmp_path):
    """Runs a script at the end of the page, and returns what it put in `seen`."""
    if not CHROMIUM:
        pytest.skip("needs chromium")

    def run(report, script):
        script = f"{{ {PRELUDE}{script}; document.body.textContent = JSON.stringify(seen); }}"
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        page = render(report).replace("script-src ", f"script-src 'sha256-{digest}' ", 1)
        path = tmp_path / "report.html"
        path.write_text(page.replace("</body>", f"<script>{script}</script></body>"), "utf-8")
        flags = [*OFFLINE.split(), f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [CHROMIUM, *flags, path.as_uri()]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
        return json.loads(html.unescape(re.search(r"(?s)<body>(.*)</body>", dom.stdout)[1]))

    return run


def test_the_page_loads_nothing(refuted):
    page = render(Report(results=(refuted,)))
    assert "default-src 'none'" in page
    assert not re.search(r"\b(?:src|href)=|url\(|@import|https?:", page)


def test_text_from_the_input_stays_text(hostile):
    page = render(hostile)
    assert page.count("</script>") == 1
    assert "<img" not in page and "<b>" not in page and "\x1b" not in page
    assert "&lt;img src=x onerror=alert(1)&gt;" in page


def test_counterexamples_in_a_browser(browse, refuted, in_lanes):
    seen = browse(
        Report(results=(refuted, replace(in_lanes, standing=Standing.WAIVED))),
        """
        const [source, target] = all(".sides section").map((s) => s.getBoundingClientRect());
        seen.sideBySide = source.top === target.top && source.right <= target.left;
        seen.failing = texts(".listing .failing")[0];
        seen.fields = texts("details:first-child .bits tr:last-child td");
        seen.marked = texts(".bits mark");
        seen.lanes = texts(".lanes tr:last-child td");
        seen.failingLanes = texts(".lanes th.failing");
        seen.colours = all(".lanes .first td").map((td) => getComputedStyle(td).backgroundColor);
        """,
    )
    assert "math.fma" in seen["failing"] and "%fused = 2.01 (0x4005)" in seen["failing"]
    assert seen["fields"][:3] == ["0", "10000", "0000000101"]
    assert seen["marked"] == ["0", "0", "1", "1"]
    assert seen["lanes"] == ["2", "1", "poison", ""]
    assert seen["failingLanes"] == ["2"]
    assert seen["colours"][0] == seen["colours"][2] != seen["colours"][1]
    assert seen["sideBySide"]


def test_two_thousand_results_can_be_filtered_and_opened(browse, many):
    seen = browse(
        many,
        """
        seen.all = shown().length;
        seen.built = all(".details").length;
        document.querySelector("button.proved").click();
        seen.proved = shown().map((each) => each.dataset.verdict);
        document.querySelector("button.refuted").click();
        const box = document.querySelector("input");
        box.value = "TEST_1999";
        box.dispatchEvent(new Event("input"));
        seen.found = shown().length;
        shown()[0].firstElementChild.click();
        seen.opened = shown()[0].querySelector(".lanes").checkVisibility();
        """,
    )
    assert seen == {
        "all": 2000,
        "built": 100,
        "proved": ["proved"] * 1000,
        "found": 1,
        "opened": True,
    }


def test_a_long_path_breaks_no_name(browse, refuted):
    place = Location("/".join(["a-long-folder"] * 30) + "/t.mlir", 1)
    result = replace(refuted, name="a_rather_long_name", location=place, pass_flags=("--x" * 90,))
    seen = browse(
        Report(results=(result,)),
        """
        const name = all("summary strong")[0];
        seen.oneLine = name.offsetHeight < 1.6 * parseFloat(getComputedStyle(name).fontSize);
        seen.fits = document.documentElement.scrollWidth <= innerWidth;
        """,
    )
    assert seen == {"oneLine": True, "fits": True}


def test_a_large_family_shows_its_failing_instance(refuted):
    proved = [Instance(f"i{width}", Verdict.PROVED) for width in range(1, 1000)]
    family = replace(refuted, instances=(*proved, Instance("i1000", Verdict.REFUTED)))
    assert ">i1000<" in render(Report(results=(family,)))
