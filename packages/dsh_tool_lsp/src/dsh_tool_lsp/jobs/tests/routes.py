"""The tests that reach some files with no call: by imports, by a module's name, and by what their runner loads."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_tool_lsp.code.languages.spelled_paths import may_load_by_name
from dsh_tool_lsp.code.languages.suites import Suite
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.tests.finder import TestFinder
from dsh_tool_lsp.jobs.tests.harness import Harness, is_a_test_file, is_test_code
from dsh_tool_lsp.jobs.tests.hits import Bearing, Naming, TestHit, Way
from dsh_tool_lsp.jobs.tests.loaders import tests_that_may_load
from dsh_tool_lsp.jobs.tests.users import Users
from dsh_tool_lsp.meaning.imports import without_libraries
from dsh_tool_lsp.meaning.inquiry import Inquiry

_ASKING_SECONDS = 5


class _Route(NamedTuple):
    """From a file along its imports, and on to any data that the last one names."""

    files: Sequence[str]
    naming: Naming | None
    is_by_a_word: bool = False


class _Use(NamedTuple):
    path: str
    is_by_a_word: bool = False


class ImportWalk:
    """Backward and at any remove, within one family. What it finds goes to the finder."""

    def __init__(self, inquiry: Inquiry, finder: TestFinder, harness: Harness, changed: Collection[str]) -> None:
        self._changed = changed
        self._inquiry, self._files, self._finder, self._harness = inquiry, inquiry.files, finder, harness
        self._routes: dict[str, _Route] = {}
        """The shortest come first."""
        self._suites_at: defaultdict[str, list[tuple[str, Suite]]] = defaultdict(list)
        self.loaded: dict[str, set[Suite]] = {}
        """The files on the way that a runner reads, each with those of its suites that have a test."""

    async def follow(self, starts: Mapping[str, Naming | None]) -> None:
        """Where a language needs no imports, a file that writes another's name counts."""
        inquiry, files, routes = self._inquiry, self._files, self._routes
        everything = (await inquiry.index.writers([""], self._harness.language)).items
        documents = (await inquiry.index.parsed(everything, inquiry.budget.most())).items
        newest = sorted(filter(self._is_code, starts))
        links = await inquiry.index.links(
            documents, {*newest, *(each.path for each in documents)}, inquiry.budget.most()
        )
        users = await in_thread(lambda check: Users(files, documents, links.items, check))
        routes |= {path: _Route([files.name_of(path)], naming) for path, naming in starts.items()}
        while newest:
            found = {user: use for user, use in (await self._users_of(users, newest)).items() if user not in routes}
            for user, use in found.items():
                rest = routes[use.path]
                routes[user] = _Route(
                    [files.name_of(user), *rest.files], rest.naming, rest.is_by_a_word or use.is_by_a_word
                )
            newest = sorted(found)
        for path in routes:
            for suite in self._harness.suites.get(path, ()):
                self._suites_at[suite.folder].append((path, suite))
        modules, unreached = await in_thread(lambda _: self._modules_and_unreached_tests(documents, users))
        loaders = await tests_that_may_load(inquiry, modules, unreached)
        await each_in_thread(partial(self._take_in, users, loaders), documents)
        self._finder.drop_namesakes(routes)

    def _take_in(self, users: Users, loaders: Mapping[Document, str], document: Document) -> None:
        premises, routes, add = self._files.premises, self._routes, self._finder.add
        around = (each for at in premises.own_folders_above(document.path) for each in self._suites_at.get(at, ()))
        run_with = [(path, suite) for path, suite in around if suite.holds(document.path, premises)]
        route = routes.get(document.path)
        test = self._first_test(document, users) if route or run_with or document in loaders else None
        if test is None:
            return
        if route and len(route.files) > 1:
            add(TestHit(test, Way.IMPORTS, len(route.files) - 1, route.files[1:], route.naming, route.is_by_a_word))
        elif route and document not in self._finder.hits:
            way = Way.CHANGED if document.path in self._changed else Way.IMPORTS
            add(TestHit(test, way, 0, (), route.naming))
        elif document in loaders:
            modules, naming, _ = routes[loaders[document]]
            shown = (*modules, *(naming.shown if naming else ()))
            add(TestHit(test, Way.IMPORTS, len(modules), (), Naming(test, Bearing.MAY_LOAD, shown, False)))
        if run_with:
            nearest = min((routes[path] for path, _ in run_with), key=lambda each: len(each.files))
            add(TestHit(test, Way.LOADED, len(nearest.files), nearest.files, nearest.naming))
        for path, suite in run_with:
            self.loaded.setdefault(path, set()).add(suite)

    def _modules_and_unreached_tests(
        self, documents: Sequence[Document], users: Users
    ) -> tuple[list[str], list[Document]]:
        """A name may load any module on the way if the product loads some so, and else one that it never imports."""
        if not self._harness.language.testing.loads_by_name:
            return [], []
        files = self._files
        tests = [each for each in documents if is_a_test_file(files, each.path)]
        unreached = [each for each in tests if each.path not in self._routes]
        modules = list(filter(self._is_a_module, self._routes)) if unreached else []
        if modules and not any(
            may_load_by_name(each.text) and not is_test_code(files, each.path) for each in documents
        ):
            modules = [each for each in modules if all(is_test_code(files, user.path) for user in users.all_of(each))]
        return modules, unreached

    def _is_a_module(self, path: str) -> bool:
        """Of the product."""
        stands_for_a_folder = os.path.basename(path).partition(".")[0] in self._harness.language.modules.package_files
        is_the_runners = path in self._harness.suites and not stands_for_a_folder
        return self._is_code(path) and not is_the_runners and not is_test_code(self._files, path)

    def _is_code(self, path: str) -> bool:
        return self._files.language(path).family == self._harness.language.family

    async def _users_of(self, users: Users, paths: Sequence[str]) -> dict[str, _Use]:
        """For each, one of the paths that it uses."""
        inquiry, importing = self._inquiry, await each_in_thread(users.importing, paths)
        used = {link: path for path, links in importing.items() for link in links}
        kept = await without_libraries(
            inquiry.files, inquiry.servers, list(used), inquiry.budget.little(at_most=_ASKING_SECONDS)
        )
        unloaded = [each for each in paths if each not in self._harness.suites]
        is_by_a_word = not self._harness.language.modules.needs_import
        others = await in_thread(
            lambda _: {
                user.path: _Use(path, is_by_a_word) for path in unloaded for user in users.without_an_import(path)
            }
        )
        return others | {link.path: _Use(used[link]) for link in kept}

    def _first_test(self, document: Document, users: Users) -> Occurrence | None:
        """A test file that shows no test makes them as it runs, unless it is a helper, which other files use."""
        if tests := self._finder.tests_in(document):
            return tests[0].place
        if not is_a_test_file(self._files, document.path) or document.path in self._harness.suites:
            return None
        if users.is_beside_tests(document.path):
            return None
        return None if any(users.all_of(document.path)) else Occurrence(document, 0, 0)
