"""Which lines each test runs, and what it costs. Tracing is slow, so traces are kept on disk."""

import pickle
import resource
import sys
from collections import defaultdict
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import coverage
import pytest

from tests.mutation.forks import in_forks


def file_of(test):
    return test.partition("::")[0]


def passes(item):
    item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
    return not item.session.testsfailed


def _cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def _digest(path):
    return sha256(Path(path).read_bytes()).hexdigest()


@dataclass
class Trace:
    """Of one file of tests."""

    digests: dict  # of that file and of the traced ones, as they were
    costs: dict  # by test, in CPU seconds
    lines: dict  # by traced file and line, the tests that ran it


class Tracer:
    def __init__(self, paths, store):
        self._paths = {str(path.resolve()): path for path in paths}
        self._digests = {path: _digest(path) for path in paths}
        self._store = store

    def start(self):
        self._coverage = coverage.Coverage(
            data_file=None, config_file=False, include=list(self._paths)
        )
        self._coverage.start()

    def stop(self):
        """By file and line, the tests that ran it."""
        self._coverage.stop()
        data, lines = self._coverage.get_data(), defaultdict(dict)
        for file in data.measured_files():
            for line, tests in data.contexts_by_lineno(file).items():
                lines[self._paths[file]][line] = set(map(sys.intern, tests))
        return lines

    def traces(self, items, jobs):
        by_file = defaultdict(list)
        for test in items:
            by_file[file_of(test)].append(test)

        def trace(file, tell):
            costs = {}
            self.start()
            for test in by_file[file]:
                self._coverage.switch_context(test)
                start = _cpu_seconds()
                if not passes(items[test]):
                    tell(test)
                    sys.exit(1)
                costs[test] = _cpu_seconds() - start
            tell(Trace(self._digests | {file: _digest(file)}, costs, self.stop()))

        found = {file: self._kept(file, tests) for file, tests in by_file.items()}
        stale = [file for file, kept in found.items() if not kept]
        for file, status, told in in_forks(trace, stale, jobs):
            if status:
                pytest.exit(f"{told or file} fails without a mutant")
            self._place(file).parent.mkdir(parents=True, exist_ok=True)
            self._place(file).write_bytes(pickle.dumps(told))
            found[file] = told
        return found.values()

    def _place(self, file):
        return (self._store / file).with_suffix(".pickle")

    def _kept(self, file, tests):
        if not self._place(file).exists():
            return None
        kept = pickle.loads(self._place(file).read_bytes())
        is_current = (self._digests | {file: _digest(file)}).items() <= kept.digests.items()
        return kept if is_current and set(tests) <= kept.costs.keys() else None
