"""Running tests in forked processes, each of which imports the product afresh."""

import os
import pickle
import resource
import signal
import sys
from collections import defaultdict
from importlib import import_module
from importlib.machinery import SourceFileLoader
from multiprocessing import get_context
from pathlib import Path

import coverage
import pytest

PYTEST = ("-q", "-p", "no:cacheprovider", "--tb=no")
TEST_SECONDS = 15  # of the cheapest tests that reach a mutant; the others are not run
HANG_SECONDS = 10
MEMORY_BYTES = 3 << 30
ON_IMPORT = ""  # the context of lines that run outside any test
LAST_TEST = Path("last-test.txt")


def _cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def _forked(function, *arguments):
    process = get_context("fork").Process(target=function, args=arguments)
    process.start()
    process.join()
    return process.exitcode


class _Tracer:
    """A pytest plugin that notes each passing test's cost and the lines that it runs."""

    def __init__(self, paths):
        self.coverage = coverage.Coverage(data_file=None, include=list(map(str, paths)))
        self.seconds, self.failed = {}, []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.coverage.switch_context(item.nodeid)
        start = _cpu_seconds()
        yield
        self.seconds[item.nodeid] = _cpu_seconds() - start
        return True

    def pytest_runtest_logreport(self, report):
        if not report.passed:
            self.failed.append(report.nodeid)


def _trace(paths, tests, output):
    tracer = _Tracer(paths)
    with tracer.coverage.collect():
        import_module("semantics.registry").all_ops()  # loading belongs to no one test
        pytest.main([*PYTEST, *tests], [tracer])
    seconds = {test: cost for test, cost in tracer.seconds.items() if test not in tracer.failed}
    data = tracer.coverage.get_data()
    reaching = {path: data.contexts_by_lineno(str(path.resolve())) for path in paths}
    output.write_bytes(pickle.dumps((seconds, reaching)))


class _Selection:
    """A pytest plugin that runs only these tests, and ends the process if one hangs."""

    def __init__(self, tests):
        self.tests = tests

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid in self.tests]

    def pytest_runtest_logstart(self, nodeid):
        LAST_TEST.write_text(nodeid, encoding="utf-8")
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS + 2 * self.tests[nodeid])


def _try(mutant, files):
    load, path = SourceFileLoader.get_code, str(mutant.path.resolve())

    def load_mutant(loader, name):
        return mutant.compiled() if loader.path == path else load(loader, name)

    SourceFileLoader.get_code = load_mutant
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    for file, tests in files:
        if pytest.main([*PYTEST, "-x", file], [_Selection(tests)]) != pytest.ExitCode.OK:
            sys.exit(1)


class Trials:
    def __init__(self, paths, tests):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        traced = Path("traced.pickle")
        _forked(_trace, paths, tests, traced)
        self.seconds, self.reaching = pickle.loads(traced.read_bytes())

    def _tests_for(self, mutant):
        """By file, with their cost. What runs on import reaches every test of its module."""
        by_line = self.reaching[mutant.path]
        tests = {test for line in mutant.statement for test in by_line.get(line, ())}
        if tests == {ON_IMPORT}:
            tests = set().union(*by_line.values()) - {ON_IMPORT} or self.seconds.keys()
        files, spent = defaultdict(dict), 0
        for test in sorted(tests & self.seconds.keys(), key=self.seconds.get):
            if spent < TEST_SECONDS:
                files[test.partition("::")[0]][test] = self.seconds[test]
                spent += self.seconds[test]
        words = {f"test_{part.removesuffix('.py')}.py" for part in mutant.path.parts}
        return sorted(files.items(), key=lambda f: (Path(f[0]).name not in words, -len(f[1])))

    def fate(self, mutant):
        """What becomes of the mutant, and in which test."""
        LAST_TEST.write_text("import", encoding="utf-8")
        status = _forked(_try, mutant, self._tests_for(mutant))
        fate = {0: "survived", -signal.SIGPROF: "hung"}.get(status, "killed")
        return fate, LAST_TEST.read_text(encoding="utf-8")
