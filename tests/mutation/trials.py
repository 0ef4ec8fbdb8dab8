"""Which tests reach a mutant, and what they make of it."""

import gc
import signal
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from tests.mutation.forks import in_forks
from tests.mutation.planting import live_functions, load_on_next_import, swap_in
from tests.mutation.traces import Tracer, file_of, passes

PYTEST = ("-qqs", "-p", "no:cacheprovider", "--tb=no", "--assert=plain", "--no-summary")
HANG_SECONDS = 10
# A test file gets this many times more time if it is named after the module, and again if it lies
# in the module's folder or the one above.
OWN_FILE_SHARE = 8
COLLECTING_SECONDS = 0.2  # for each file of tests, if the mutant makes us import them again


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

    def __init__(self, paths, jobs, store):
        self._paths, self._jobs, self._tracer = paths, jobs, Tracer(paths, store)
        self._cost, self._reaching = {}, defaultdict(lambda: defaultdict(set))

    def run(self, tests, use):
        """Calls `use()` while `fates` can be asked."""
        self._tracer.start()
        import_module("semantics.execution.registry").builtin_registry()
        self._context = import_module("rewrites.mlir.bundled").context()  # too slow for each fork

        def collected(items):
            self._run_on_import = self._tracer.stop()
            self._items, self._functions = items, live_functions()
            gc.freeze()
            self._trace_tests()
            gc.freeze()
            use()

        if pytest.main([*PYTEST, *tests], [_Loop(collected)]) != pytest.ExitCode.OK:
            sys.exit("the run did not finish")

    def _trace_tests(self):
        for trace in self._tracer.traces(self._items, self._jobs):
            self._cost |= trace.costs
            for path in self._paths:
                for line, tests in trace.lines[path].items():
                    self._reaching[path][line].update(tests & trace.costs.keys())
        self._routes = defaultdict(dict)
        for path, by_line in self._reaching.items():
            for line, tests in by_line.items():
                self._routes[path] |= {t: hash((self._routes[path].get(t), line)) for t in tests}

    def _is_imported(self, mutant):
        return any(line in self._run_on_import[mutant.path] for line in mutant.statement)

    def _tests_for(self, mutant, killer, nearby, budget):
        """The cheapest of each kind in turn, until the budget is spent. Killers come early.

        Tests are of a kind if they share a file, and run the same lines of the mutant's module.
        """
        by_line, is_imported = self._reaching[mutant.path], self._is_imported(mutant)
        tests = set().union(*(by_line[line] for line in (*mutant.statement, *mutant.uses)))
        turn = self._turns(mutant, tests)
        turn |= {test: self._cost[test] / OWN_FILE_SHARE for test in tests & nearby}
        turn |= {killer: 0} if killer in self._cost else {}
        ordered = sorted(turn, key=turn.get)
        if is_imported:  # it may fill a table, which any test may read without running it
            turn = self._turns(mutant, self._cost.keys() - turn.keys())
            ordered += sorted(turn, key=turn.get)
        chosen, files = [], set()
        for test in ordered:
            if budget <= 0:
                break
            is_new_file = is_imported and file_of(test) not in files
            budget -= self._cost[test] + COLLECTING_SECONDS * is_new_file
            chosen.append(test)
            files.add(file_of(test))
        return chosen

    def _turns(self, mutant, tests):
        own = {f"test_{part}" for part in mutant.path.with_suffix("").parts}
        mirror = Path("tests", mutant.path.parent)
        nearness = {
            file: (Path(file).stem in own) + (Path(file).parent in (mirror, mirror.parent))
            for file in set(map(file_of, tests))
        }
        spent, turn, routes = Counter(), {}, self._routes[mutant.path]
        for test in sorted(tests, key=self._cost.get):
            kind = file, _ = file_of(test), routes.get(test)
            spent[kind] += self._cost[test] / OWN_FILE_SHARE ** nearness[file]
            turn[test] = spent[kind]
        return turn

    def _try(self, mutant, tests, tell):
        def meet(items):
            for test in tests:
                if test in items:
                    tell(test)
                    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS + 2 * self._cost[test])
                    if not passes(items[test]):
                        sys.exit(1)

        tell("import")
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        if not self._is_imported(mutant) and swap_in(mutant, self._functions):
            meet(self._items)
            return
        load_on_next_import(mutant)
        import_module("rewrites.mlir.bundled").context = lambda: self._context
        import_module("semantics.execution.registry").builtin_registry()
        for file in dict.fromkeys(map(file_of, tests)):
            if pytest.main([*PYTEST, file], [_Loop(meet)]) != pytest.ExitCode.OK:
                sys.exit(1)

    def fates(self, mutants, killers, budget_of):
        """Each mutant, its fate, and its last test. `killers` has the tests to try first."""
        nearby, controls = defaultdict(set), {}
        for name, test in killers.items():
            nearby[name.partition(": ")[0]].add(test)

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
