"""Which tests reach a mutant, and what they make of it."""

import gc
import resource
import signal
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from importlib import import_module
from itertools import accumulate
from pathlib import Path

import coverage
import pytest

from tests.mutation.forks import in_forks
from tests.mutation.planting import live_functions, load_on_next_import, swap_in

PYTEST = ("-qqs", "-p", "no:cacheprovider", "--tb=no", "--assert=plain", "--no-summary")
HANG_SECONDS = 10
# A test file gets this many times more time if it is named after the module, and again if it lies
# in the module's folder.
OWN_FILE_SHARE = 8


def _cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def _file_of(test):
    return test.partition("::")[0]


def _passes(item):
    item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
    return not item.session.testsfailed


class _Loop:
    """A pytest plugin that hands the collected tests to a function instead of running them."""

    def __init__(self, use):
        self._use = use

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("the tests cannot be collected")
        self._use({item.nodeid: item for item in session.items})
        return True


class Trials:
    """The tests are collected once, and each mutant meets them in a fork."""

    def __init__(self, paths, jobs):
        self._paths = {str(path.resolve()): path for path in paths}
        self._jobs = jobs
        self._cost, self._reaching = {}, defaultdict(lambda: defaultdict(set))

    def run(self, tests, use):
        """Calls `use()` while `fates` can be asked."""
        loading = self._tracer()
        loading.start()
        import_module("semantics.execution.registry").builtin_registry()
        import_module("rewrites.mlir.bundled").context()  # too slow to make in each fork

        def collected(items):
            self._run_on_import = self._lines(loading)
            self._items, self._functions = items, live_functions()
            gc.freeze()
            self._trace_tests()
            use()

        if pytest.main([*PYTEST, *tests], [_Loop(collected)]) != pytest.ExitCode.OK:
            sys.exit("the run did not finish")

    def _tracer(self):
        return coverage.Coverage(data_file=None, config_file=False, include=list(self._paths))

    def _lines(self, tracer):
        """By file and line, the tests that ran it."""
        tracer.stop()
        data = tracer.get_data()
        return {self._paths[file]: data.contexts_by_lineno(file) for file in data.measured_files()}

    def _trace(self, file, tell):
        tracer, costs = self._tracer(), {}
        tracer.start()
        for test in (test for test in self._items if _file_of(test) == file):
            tracer.switch_context(test)
            start = _cpu_seconds()
            if not _passes(self._items[test]):
                tell(test)
                sys.exit(1)
            costs[test] = _cpu_seconds() - start
        tell((costs, self._lines(tracer)))

    def _trace_tests(self):
        files = dict.fromkeys(map(_file_of, self._items))
        for file, status, told in in_forks(self._trace, files, self._jobs):
            if status:
                pytest.exit(f"{told or file} fails without a mutant")
            costs, lines = told
            self._cost |= costs
            for path in lines:
                for line, tests in lines[path].items():
                    self._reaching[path][line].update(costs.keys() & tests)
        self._routes = defaultdict(dict)
        for path, by_line in self._reaching.items():
            for line, tests in by_line.items():
                self._routes[path] |= {t: hash((self._routes[path].get(t), line)) for t in tests}
        self._readers = set(self._cost).difference(*self._routes.values())

    def _is_imported(self, mutant):
        return any(line in self._run_on_import[mutant.path] for line in mutant.statement)

    def _tests_for(self, mutant, killer, nearby, budget):
        """The cheapest of each kind in turn, until the budget is spent. Killers come early.

        Tests are of a kind if they share a file, and run the same lines of the mutant's module.
        """
        by_line = self._reaching[mutant.path]
        tests = set().union(*(by_line[line] for line in mutant.statement))
        if self._is_imported(mutant):  # it may fill a table, which is read without running it
            tests = tests | self._readers if tests else set(self._cost)
        own = {f"test_{part}" for part in mutant.path.with_suffix("").parts}
        mirror = Path("tests", mutant.path.parent)
        spent, turn, routes = Counter(), {}, self._routes[mutant.path]
        for test in sorted(tests, key=self._cost.get):
            kind = file, _ = _file_of(test), routes.get(test)
            nearness = (Path(file).stem in own) + (Path(file).parent == mirror)
            spent[kind] += self._cost[test] / OWN_FILE_SHARE**nearness
            turn[test] = spent[kind]
        turn |= {test: self._cost[test] / OWN_FILE_SHARE for test in tests & nearby}
        turn |= {killer: 0} if killer in self._cost else {}
        ordered = sorted(turn, key=turn.get)
        starts = accumulate(map(self._cost.get, ordered), initial=0)
        return [test for test, start in zip(ordered, starts, strict=False) if start < budget]

    def _try(self, mutant, tests, tell):
        def meet(items):
            for test in tests:
                if test in items:
                    tell(test)
                    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS + 2 * self._cost[test])
                    if not _passes(items[test]):
                        sys.exit(1)

        tell("import")
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        if not self._is_imported(mutant) and swap_in(mutant, self._functions):
            meet(self._items)
            return
        load_on_next_import(mutant)
        import_module("semantics.execution.registry").builtin_registry()
        for file in dict.fromkeys(map(_file_of, tests)):
            if pytest.main([*PYTEST, file], [_Loop(meet)]) != pytest.ExitCode.OK:
                sys.exit(1)

    def fates(self, mutants, killers, budget_of):
        """Each mutant, its fate, and its last test. `killers` has the tests to try first."""
        nearby, controls = defaultdict(set), {}

        def work(mutant, tell):
            killer, budget = killers.get(mutant.name), budget_of(mutant)
            self._try(mutant, self._tests_for(mutant, killer, nearby[mutant.scope], budget), tell)

        for mutant, status, test in in_forks(work, mutants, self._jobs):
            if test is None:
                raise RuntimeError(f"could not try {mutant.name}")
            if status:
                nearby[mutant.scope].add(test)
                controls[test, self._is_imported(mutant)] = replace(mutant, number=None), test
            yield mutant, {0: "survived", -signal.SIGPROF: "hung"}.get(status, "killed"), test
        self._confirm(controls.values())

    def _confirm(self, controls):
        """A test that fails in a fork whatever is planted there would kill every mutant."""

        def work(control, tell):
            unchanged, test = control
            self._try(unchanged, [test] * (test in self._cost), tell)

        for (_, test), status, _ in in_forks(work, controls, self._jobs):
            if status:
                pytest.exit(f"{test} fails without a mutant")
