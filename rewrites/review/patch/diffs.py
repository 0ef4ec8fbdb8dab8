"""Find the hunks of a patch, whatever mail or web page it came wrapped in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

HUNK_HEADER = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
GIT_HEADER = re.compile(r'diff --git "?(?:\w/)?(\S+?)"? "?(?:\w/)?(\S+?)"?$')
NEW_PATH = re.compile(r'\+\+\+ "?(?:[bwi]/)?([^\t"]+)')
LOG_HEADER = re.compile(r"commit [0-9a-f]{7,64}(?: \(|$)")
BLOBS = re.compile(r"index (?P<old>[0-9a-f]+)\.\.(?P<new>[0-9a-f]+)")
BARE_PATH = re.compile(r"(?:[\w.-]+/)+[\w-]+\.\w+")
# The next hunk, file or commit; a mail's signature or footer; or where a bot cut the patch off.
END_OF_HUNK = re.compile(
    r"diff --git |@@ -\d|>?From [0-9a-f]{40} |-- ?$|[A-Z][a-z]+ [a-z]+ |___|```|\[truncated\]"
    r"|commit [0-9a-f]{7}"
)


@dataclass(frozen=True)
class Hunk:
    path: str
    old_path: str
    old_start: int | None  # None in a web page's copy, which has no line numbers
    new_start: int | None
    lines: tuple[tuple[str, str], ...]  # the mark ("+", "-" or " ") and the text
    position: int  # of its header in the patch
    section: int = 0  # shared by the hunks that one commit has for one file
    intact: bool = True  # False if its lines contradict the counts in its header

    def side(self, mark: str) -> list[str]:
        """The text before the change for "-", and after it for "+"."""
        return [text for own, text in self.lines if own in (" ", mark)]

    def inverse(self) -> "Hunk":
        swapped = {"+": "-", "-": "+", " ": " "}
        lines = tuple((swapped[mark], text) for mark, text in self.lines)
        return replace(self, old_start=self.new_start, new_start=self.old_start, lines=lines)


def read_hunks(lines: list[str]) -> list[Hunk]:
    hunks = list(_unified_hunks(lines)) or list(_headerless_hunks(lines))
    if not _is_newest_first(lines):
        return hunks
    turned = (replace(hunk, section=len(lines) - hunk.section) for hunk in hunks)
    return sorted(turned, key=lambda hunk: hunk.section)


def _is_newest_first(lines: list[str]) -> bool:
    """As `git log -p` prints a series: a diff ends in the file that an earlier one starts from."""
    if not any(map(LOG_HEADER.match, lines)):
        return False
    started_from = set()
    for blobs in filter(None, map(BLOBS.match, lines)):
        if blobs["new"] in started_from and blobs["new"].strip("0"):
            return True
        started_from.add(blobs["old"])
    return False


def _unified_hunks(lines: list[str]) -> Iterator[Hunk]:
    path = old_path = ""
    renamed_from = None
    at = section = 0
    while at < len(lines):
        line = lines[at]
        at += 1
        if names := GIT_HEADER.match(line):
            renamed_from = old_path = names[1]
            path = names[2]
        elif (name := NEW_PATH.match(line)) and lines[at - 2].startswith("--- "):
            path = name[1].strip()
            old_path, renamed_from, section = renamed_from or path, None, at
        elif header := HUNK_HEADER.match(line):
            body, end, intact = _hunk_body(lines, at, int(header[2] or 1), int(header[4] or 1))
            yield Hunk(path, old_path, int(header[1]), int(header[3]), body, at, section, intact)
            at = end


def _hunk_body(
    lines: list[str], at: int, old: int, new: int
) -> tuple[tuple[tuple[str, str], ...], int, bool]:
    """Mail archives drop blank context lines, so the counts alone may not end a hunk."""
    body, has_unmarked = [], False
    while (old > 0 or new > 0) and not _ends_hunk(lines, at):
        line = lines[at]
        at += 1
        if line.startswith("\\"):
            continue
        mark, text = (line[0], line[1:]) if line.startswith(("+", "-", " ")) else (" ", line)
        has_unmarked |= text == line != ""
        body.append((mark, text))
        old -= mark != "+"
        new -= mark != "-"
    # A line that a mailer wrapped passes for context, and uses up the counts too soon.
    marks = ("+", " ") if has_unmarked else "+"
    runs_on = not _ends_hunk(lines, at) and lines[at].startswith(marks)
    return tuple(body), at, old == new >= 0 and not runs_on


def _ends_hunk(lines: list[str], at: int) -> bool:
    if at >= len(lines) or END_OF_HUNK.match(lines[at]):
        return True
    return [line[:4] for line in lines[at : at + 2]] == ["--- ", "+++ "]


def _headerless_hunks(lines: list[str]) -> Iterator[Hunk]:
    """A review site's page: a path on a line of its own, then runs of marked lines."""
    path = ""
    body: list[tuple[str, str]] = []
    for at, line in enumerate([*lines, "end"]):
        if path and line.startswith(("+", "-", " ")):
            body.append((line[0], line[1:]))
        elif line:
            if any(mark != " " for mark, _ in body):
                yield Hunk(path, path, None, None, tuple(body), at - len(body))
            body = []
            if BARE_PATH.fullmatch(line):
                path = line
