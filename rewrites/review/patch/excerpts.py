"""What is known of each test file once every hunk of a series has been applied."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from rewrites.review.patch.diffs import Hunk


@dataclass(frozen=True)
class Line:
    text: str
    added: bool = False
    follows_removal: bool = False


@dataclass
class Excerpt:
    """Consecutive lines of a file."""

    start: int
    lines: list[Line]
    starts_file: bool = False
    ends_file: bool = False
    section: int = 0  # of the patch that first showed it

    @classmethod
    def whole(cls, texts: list[str], *, added: bool) -> "Excerpt":
        return cls(1, [Line(text, added) for text in texts], starts_file=True, ends_file=True)


@dataclass
class PatchedFile:
    path: str
    excerpts: list[Excerpt] = field(default_factory=list)
    hunks: list[Hunk] = field(default_factory=list)
    damaged: Hunk | None = None  # the first that is cut short, or contradicts an earlier commit
    notes: tuple[str, ...] = ()


class _Alignment(NamedTuple):
    distance: int  # from the line that the hunk states
    shift: int  # solid lines of the excerpt before the hunk; negative if the hunk starts first
    inside: bool  # the excerpt holds all of the hunk's old side
    distinctive: bool  # the shared lines are more than what every test has


def patched_files(hunks: list[Hunk], checkout: Path | None) -> Iterator[PatchedFile]:
    """The MLIR files that the hunks leave behind."""
    files: dict[str, PatchedFile] = {}
    for hunk in hunks:
        if hunk.old_path != hunk.path and hunk.old_path in files:
            files[hunk.path] = replace(files.pop(hunk.old_path), path=hunk.path)
        if hunk.path == "/dev/null":
            files.pop(hunk.path, None)  # deleted, which the lines above took for a rename
        elif hunk.path.lower().endswith(".mlir"):
            files.setdefault(hunk.path, PatchedFile(hunk.path)).hunks.append(hunk)
    for file in files.values():
        file.damaged = next((hunk for hunk in file.hunks if not hunk.intact), None)
        if checkout and (whole := _from_checkout(file, checkout)):
            file.excerpts = [whole]
        else:
            for hunk in file.hunks:
                _apply(file, hunk)
            if checkout and not any(each.starts_file and each.ends_file for each in file.excerpts):
                file.notes = (f"The checkout has no {file.path} that this patch fits.",)
        yield file


def _from_checkout(file: PatchedFile, checkout: Path) -> Excerpt | None:
    """The whole file, from a tree that may or may not have the patch applied."""
    undo = [hunk.inverse() for hunk in reversed(file.hunks)]
    if after := _apply_all(_read_within(checkout, file.path), undo):
        return _apply_all([line.text for line in after.lines], file.hunks)
    return _apply_all(_read_within(checkout, file.hunks[0].old_path), file.hunks)


def _read_within(checkout: Path, path: str) -> list[str] | None:
    """The path is the patch author's: neither `..` nor a link may lead out of the tree."""
    try:
        target = (checkout / path).resolve()
        if target.is_relative_to(checkout.resolve()) and target.is_file():
            return target.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except (OSError, ValueError, RuntimeError):
        pass
    return None


def _apply_all(texts: list[str] | None, hunks: list[Hunk]) -> Excerpt | None:
    if texts is None or hunks[0].old_start == 0:
        return None
    whole = Excerpt.whole(texts, added=False)
    for hunk in hunks:
        if not _solid(hunk.side("-")):
            # Without context (`git diff -U0`) only the line number places an insertion.
            at = max((hunk.new_start or 1) - 1, 0)
            whole.lines[at:at] = [Line(text, added=True) for text in hunk.side("+")]
        elif fits := [each for each in _alignments(whole, hunk) if each.inside]:
            _splice(whole, hunk, min(fits).shift)
        else:
            return None
    return whole


def _apply(file: PatchedFile, hunk: Hunk) -> None:
    if hunk.old_start == 0 and hunk.new_start == 1:
        file.excerpts = [Excerpt.whole(hunk.side("+"), added=True)]
        return
    start = hunk.new_start or hunk.position
    earlier = [excerpt for excerpt in file.excerpts if excerpt.section < hunk.section]
    if fit := _best_fit(earlier, hunk):
        # Learn the lines around the change first, since they can bridge two excerpts.
        unchanged = replace(hunk, lines=tuple((" ", text) for text in hunk.side("-")))
        _splice(fit[0], unchanged, fit[1])
        _join_overlapping(file.excerpts)
        target, shift = _best_fit(file.excerpts, hunk) or fit
    else:
        # An earlier commit's version of these lines must not be reviewed as if it still stood.
        if any(_clashes(excerpt, hunk, start) for excerpt in earlier):
            file.damaged = file.damaged or hunk
        target, shift = Excerpt(start, [], section=hunk.section), 0
        file.excerpts.append(target)
    growth = len(hunk.side("+")) - len(hunk.side("-"))
    for other in file.excerpts:
        if other.start > target.start:
            other.start += growth
    _splice(target, hunk, shift)
    marks = "".join(mark for mark, _ in hunk.lines)
    target.starts_file |= hunk.new_start == 1
    target.ends_file |= " " in marks and not marks.endswith(" ")
    _join_overlapping(file.excerpts)


def _best_fit(excerpts: list[Excerpt], hunk: Hunk) -> tuple[Excerpt, int] | None:
    fits = [
        (each.distance, not each.inside, index, each.shift)
        for index, excerpt in enumerate(excerpts)
        for each in _alignments(excerpt, hunk)
        if each.distinctive or not each.distance
    ]
    if not fits:
        return None
    _, _, index, shift = min(fits)
    return excerpts[index], shift


def _clashes(excerpt: Excerpt, hunk: Hunk, start: int) -> bool:
    """Whether, by its line numbers, the hunk changes what an earlier commit added."""
    at = start - excerpt.start
    for mark, _ in hunk.lines:
        if mark != " " and 0 < at < len(excerpt.lines) and excerpt.lines[at].added:
            return True
        at += mark != "+"
    return False


def _solid(texts: list[str]) -> list[tuple[int, str]]:
    """The lines that survive a trip through a mail archive, each with its position."""
    return [(at, " ".join(text.split())) for at, text in enumerate(texts) if text.strip()]


def _alignments(excerpt: Excerpt, hunk: Hunk) -> Iterator[_Alignment]:
    """Where the hunk's old side agrees with the excerpt.

    Commits of a series are often rebased one by one, so text counts for more than line numbers.
    """
    known, old = _solid([line.text for line in excerpt.lines]), _solid(hunk.side("-"))
    if not known or not old:
        return
    for shift in range(1 - len(old), len(known)):
        shared = range(max(-shift, 0), min(len(old), len(known) - shift))
        if any(old[at][1] != known[at + shift][1] for at in shared):
            continue
        line = excerpt.start + known[shared[0] + shift][0] - old[shared[0]][0]
        lines = [excerpt.lines[known[at + shift][0]] for at in shared]
        has_symbol = any("@" in each.text for each in lines)
        distinctive = has_symbol or sum(each.added for each in lines) > 3
        distance = abs(line - (hunk.new_start or line))
        yield _Alignment(distance, shift, len(shared) == len(old), distinctive)


def _splice(excerpt: Excerpt, hunk: Hunk, shift: int) -> None:
    """Apply the hunk, keeping the excerpt's own copy of each line that both have."""
    solid = [at for at, _ in _solid([line.text for line in excerpt.lines])]
    old = [at for at, _ in _solid(hunk.side("-"))]
    if solid and shift <= 0:
        excerpt.start = max(excerpt.start - max(old[-shift] - solid[0], 0), 1)
    at = solid[shift] if shift > 0 else 0
    leading_blanks = old[0] if old else 0
    while leading_blanks and at and not excerpt.lines[at - 1].text.strip():
        at, leading_blanks = at - 1, leading_blanks - 1
    lines, rest = excerpt.lines[:at], excerpt.lines[at:][::-1]
    unknown = max(-shift, 0)
    removed = False
    for mark, text in hunk.lines:
        line = Line(text, added=mark == "+")
        if mark != "+" and unknown:
            unknown -= bool(text.strip())
        elif mark != "+":
            while text.strip() and rest and not rest[-1].text.strip():
                lines.append(rest.pop())
            if rest and (text.strip() or not rest[-1].text.strip()):
                line = rest.pop()
        if mark == "-":
            removed |= bool(text.strip())
        else:
            lines.append(replace(line, follows_removal=True) if removed else line)
            removed = False
    if removed and rest:
        rest[-1] = replace(rest[-1], follows_removal=True)
    excerpt.lines = lines + rest[::-1]


def _join_overlapping(excerpts: list[Excerpt]) -> None:
    """A later commit's hunk can bridge two excerpts; their shared lines must count once."""
    excerpts.sort(key=lambda excerpt: excerpt.start)
    for first, second in reversed(list(pairwise(excerpts))):
        offset = second.start - first.start
        shared = list(zip(first.lines[offset:], second.lines, strict=False))
        touches = offset <= len(first.lines)
        if touches and all(a.text.split() == b.text.split() for a, b in shared):
            first.lines[offset : offset + len(shared)] = [
                Line(a.text, a.added or b.added, a.follows_removal or b.follows_removal)
                for a, b in shared
            ]
            first.lines += second.lines[len(shared) :]
            first.ends_file |= second.ends_file
            first.section = min(first.section, second.section)
            excerpts.remove(second)
