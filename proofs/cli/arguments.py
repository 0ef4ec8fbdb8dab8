"""The command line's grammar and help."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path

from proofs import __version__
from proofs.reports import FORMATS
from proofs.run.options import DEFAULT_VARIANTS, FAILING_CAUSES, INCONCLUSIVE, Options
from semantics.readings import SWITCH_MEANINGS

_SUFFIXES = {
    ".txt": "text",
    ".json": "json",
    ".xml": "junit",
    ".sarif": "sarif",
    ".md": "markdown",
    ".html": "html",
}
_EXIT_STATUS = """exit status, the first that applies:
  1  something is refuted, or differs from its EXPECT
  2  bad usage or unreadable input
  3  something is inconclusive, or there was nothing to check
  0  otherwise"""
_READINGS = "readings:\n" + "".join(f"  {s:<18}{text}\n" for s, text in SWITCH_MEANINGS.items())


def parse(words: Sequence[str]) -> Namespace:
    words, flags = list(words), []
    if words[:1] == ["opt"] and "--" in words:
        split = words.index("--")
        words, flags = words[:split], words[split + 1 :]
    parser = _parser()
    arguments, rest = parser.parse_known_args(words, Namespace(flags=flags))
    # argparse takes only the first run of paths, and people put options between them.
    if rest and ("paths" not in arguments or any(re.match("-.", word) for word in rest)):
        hint = " (the flags of passes go after --)" * (arguments.command == "opt")
        parser.error(f"unrecognized arguments: {' '.join(rest)}{hint}")
    if rest:
        arguments.paths += rest
    return arguments


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="mlir-refine",
        description="Prove that an MLIR rewrite refines its source, or see what breaks it.",
        epilog=_EXIT_STATUS,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"mlir-refine {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, operands: str, summary: str) -> ArgumentParser:
        added = commands.add_parser(
            name,
            help=summary,
            usage=f"mlir-refine {name} [OPTIONS] {operands}",
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"{_READINGS}\n{_EXIT_STATUS}",
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        for add_group in _add_proving, _add_gate, _add_output:
            add_group(added)
        return added

    check = command("check", "PATH...", "check each @src and @tgt pair")
    check.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for stdin")

    suite = command("suite", "[NAME]", "check the bundled catalogue of rewrites")
    suite.add_argument(
        "name", nargs="?", default="", metavar="NAME", help="part of a patch's or a claim's name"
    )

    compare = command("compare", "BEFORE AFTER", "check the functions that two files both have")
    compare.add_argument("before", metavar="BEFORE", help="the file with the sources")
    compare.add_argument("after", metavar="AFTER", help="the file with the targets")

    opt = command("opt", "FILE... [-- FLAGS]", "check each function before and after passes")
    opt.add_argument(
        "paths", nargs="+", metavar="FILE", help="a file or folder; RUN lines stand in for FLAGS"
    )
    opt.add_argument("--mlir-opt", metavar="PATH", help="the program to run (the bundled MLIR)")
    _add_exploring(opt)

    review = command("review", "PATCH", "check a patch's tests against their CHECK lines")
    review.add_argument("patch", metavar="PATCH", help="a patch, a lit test, or - for stdin")
    review.add_argument("--checkout", metavar="DIR", help="take missing context from this tree")
    review.add_argument("--emit", metavar="DIR", type=Path, help="write each pair as a file")
    review.add_argument(
        "--generalize", action="store_true", help="say what each test needs of its constants"
    )

    generalize = command("generalize", "PATH...", "make a pair's constants symbolic, and check it")
    generalize.add_argument("paths", nargs="+", metavar="PATH", help="as for check")

    definitions = command(
        "check-definitions", "--define PATH [TEST...]", "compare definitions with the ops' folders"
    )
    definitions.add_argument(
        "paths", nargs="*", metavar="TEST", help="a file or folder that shows how the ops are used"
    )
    definitions.add_argument("--mlir-opt", metavar="PATH", help="the program whose folders to run")

    for parsing in check, compare, review:
        parsing.add_argument("--mlir-opt", metavar="PATH", help="parse with this program")

    merge = commands.add_parser(
        "merge",
        help="make one report from the JSON reports of several shards",
        description="Make one report from several. A gate option judges their results again.",
        epilog=_EXIT_STATUS,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    merge.add_argument("paths", nargs="+", metavar="REPORT.json", help="a report of schema 1")
    _add_gate(merge, with_shards=False)
    _add_output(merge)

    ops = commands.add_parser("ops", help="list the ops, types and flags that have semantics")
    ops.add_argument("--format", choices=("text", "json"), default="text")
    return parser


def _add_proving(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("proving").add_argument
    add(
        "--reading",
        dest="readings",
        action="extend",
        type=_words,
        metavar="NAME",
        help="set one of the readings below; no-NAME unsets it",
    )
    add(
        "--subgroup-size",
        dest="subgroup_sizes",
        action="extend",
        type=_numbers,
        metavar="N",
        help="a power of two from 1 to 128 (the target's, or both 32 and 64)",
    )
    add(
        "--define",
        action="append",
        metavar="PATH",
        help="give meaning to ops: .mlir, .py, a folder",
    )
    add("--tolerance", metavar="ERROR", help="how far a float result may be off: 4ulp, 1e-6")
    add("--unroll", type=int, metavar="N", help=f"loop trips to follow ({Options.unroll})")
    add("--timeout", type=float, metavar="SECONDS", help=f"for each pair ({Options.timeout:g})")
    add("--memory", type=_megabytes, metavar="SIZE", help="for each worker: 512M, 2G (1G)")
    add("-j", "--jobs", type=int, metavar="N", help="pairs to prove at once (one for each core)")
    add(
        "--solver",
        dest="solvers",
        action="extend",
        type=_words,
        metavar="NAME",
        help=f"use only this solver: {' or '.join(Options.solvers)}",
    )
    add("--no-strategies", dest="strategies", action="store_false", help="ask only the solvers")
    add("--cross-check", action="store_true", help="require two solvers to agree")
    add("--repair", action="store_true", help="look for changes that make a refuted rewrite sound")
    add("--dump-smt", type=Path, metavar="DIR", help="write each query as SMT-LIB")


def _add_exploring(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("exploring").add_argument
    add("--against", metavar="PROGRAM", help="the old mlir-opt: fail only on what got worse")
    add("--explore", action="store_true", help="also check variants of each function")
    add("--variants", type=int, metavar="N", help=f"for each function ({DEFAULT_VARIANTS})")
    add("--seed", type=int, metavar="N", help="choose other variants (0)")


def _add_gate(parser: ArgumentParser, *, with_shards: bool = True) -> None:
    add = parser.add_argument_group("gate").add_argument
    add(
        "--allow",
        action="extend",
        type=_words,
        metavar="VERDICT",
        help=f"let these pass: any of {','.join(INCONCLUSIVE)}",
    )
    add(
        "--fail-on",
        action="extend",
        type=_words,
        metavar="CAUSE",
        help=f"fail on these, whatever the baseline or --allow say: {','.join(FAILING_CAUSES)}",
    )
    add("--baseline", metavar="REPORT.json", help="fail only on what is new or got worse")
    if with_shards:
        add("--shard", type=_shard, metavar="K/N", help="check only the Kth of N parts, from 1")


def _add_output(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add(
        "--format",
        choices=FORMATS,
        default="text",
        metavar="FORMAT",
        help=f"of stdout: {', '.join(FORMATS)} (text)",
    )
    add(
        "--report",
        dest="reports",
        action="append",
        default=[],
        type=_report,
        metavar="[FORMAT=]FILE",
        help="also write this report; may be repeated",
    )
    add("--reproducers", type=Path, metavar="DIR", help="write each refuted pair as a file")
    add("-v", "--verbose", action="store_true", help="show every result and value in full")


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def _numbers(text: str) -> list[int]:
    try:
        return [int(word) for word in _words(text)]
    except ValueError:
        raise ArgumentTypeError(f"'{text}' is not a number") from None


def _megabytes(text: str) -> int:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?(?:([MG])(?:I?B)?)?", text.upper())
    if not found:
        raise ArgumentTypeError(f"'{text}' is not a size such as 512M or 2G")
    return int(float(found[1]) * (1024 if found[2] == "G" else 1))


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not found:
        raise ArgumentTypeError(f"'{text}' is not of the form K/N, such as 1/4")
    return int(found[1]), int(found[2])


def _report(text: str) -> tuple[str, Path]:
    format, _, file = text.partition("=")
    if format in FORMATS and file:
        return format, Path(file)
    if not file and (suffix := Path(text).suffix) in _SUFFIXES:
        return _SUFFIXES[suffix], Path(text)
    raise ArgumentTypeError(f"write FORMAT=FILE, where FORMAT is one of {', '.join(FORMATS)}")
