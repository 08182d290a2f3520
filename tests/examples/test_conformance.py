"""Both hosts pass the suite, a faulty one does not, and the two serve side by side."""

from typing import ClassVar

import pytest

from dsh_lsp import hookimpl
from dsh_lsp.testing import Conformance, Sample
from dsh_lsp_jedi import plugin as jedi_host
from tests.support import languages, servers


class TestJediHost(Conformance):
    entry: ClassVar = {"host": "jedi", "extensionToLanguage": {".py": "python"}}
    plugins = (jedi_host,)


class TestStdioHost(Conformance):
    @property
    def entry(self):
        return servers.entry("ty")


class TestStdioHostInAnotherLanguage(Conformance):
    sample = Sample(
        symbol="Measure",
        files={
            "go.mod": languages.Go.files["go.mod"],
            "shapes.go": "package geo\n\nfunc Measure() int { return 4 }\n",
            "app.go": "package geo\n\nvar _ = Measure()\n",
        },
        declaration="shapes.go",
        user="app.go",
        filler="/* {} */ ",
    )

    @property
    def entry(self):
        return servers.entry("gopls")


def test_a_host_that_answers_from_a_cache_fails_the_suite(tmp_path):
    class Caching(jedi_host.JediProvider):
        answer = None

        async def query(self, query):
            self.answer = self.answer or await super().query(query)
            return self.answer

    class Plugin:
        @hookimpl
        def dsh_lsp_provider(self, server):
            return Caching()

    class Suite(TestJediHost):
        plugins = (Plugin,)

    with pytest.raises(AssertionError, match="findReferences gave"):
        Suite().test_each_change_on_disk_shows_in_the_next_answer(tmp_path)


async def test_two_hosts_serve_different_extensions_of_one_file(project, fake):
    project.write(languages.Python.files)
    project.configure(servers={"python": TestJediHost.entry, "fake": fake.entry()})
    async with project.mounted(plugins=[jedi_host]) as ask:
        assert (await ask.definition(languages.Python.use)).sure == [languages.Python.definition]
        assert fake.lives == []
        assert (await ask.definition("b.fake:2:alpha")).sure == ["a.fake:1:1"]


async def test_jedi_finds_references_in_more_files_than_its_own_search_would(project):
    project.write(
        {"shapes.py": "def measure(): ...\n"} | {f"m{n}.py": "from shapes import measure\n" for n in range(50)}
    )
    async with project.mounted(TestJediHost.entry, plugins=[jedi_host]) as ask:
        assert len((await ask.references("shapes.py:1:measure")).sure) == 51
