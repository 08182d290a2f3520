"""Every printed location can be passed back, however the files were saved."""

import pytest

from tests.support import languages, servers

# A file of one line that uses the symbol after `{}`, and how to write something harmless there.
ONE_LINE = {
    ".py": ("import shapes; {}shapes.measure(shapes.Square())\n", '"{}"; '),
    ".ts": ('import * as s from "./shapes"; {}s.measure(new s.Square());\n', "/* {} */ "),
    ".go": ('package app; import "example.test/geo/shapes"; {}var _ = shapes.Measure(nil)\n', "/* {} */ "),
    ".rs": ("{}fn run() -> u32 {{ crate::shapes::measure(&crate::shapes::Square) }}\n", "/* {} */ "),
    ".cpp": ("struct Shape; {}int measure(const Shape &);\n", "/* {} */ "),
}


@pytest.mark.parametrize("server", servers.ALL)
async def test_locations_round_trip(project, server):
    code = languages.create(project, server)
    line, filler = ONE_LINE[code.extension]
    plain = line.format("")
    saved = {
        "wide": line.format(filler.format("😀 漢字\t😀")),
        "feed": line.format(filler.format("\f\x85")),
        "separator": line.format(filler.format("a\u2028b\u2029c")),
        "mark": "\ufeff" + plain,
        "markwide": "\ufeff" + line.format(filler.format("😀")),
        "marklater": "\ufeff\n" + plain,
        "crlf": "\r\n\r\n" + plain.replace("\n", "\r\n"),
        "cr": "\r\r" + plain.replace("\n", "\r"),
    }
    project.write({code.name(stem): text for stem, text in saved.items()})
    code.declare()
    code.describe()
    async with project.mounted(code.entry()) as ask:
        expected = code.expected()
        assert (await ask.references(code.use)).sure == expected
        for place in expected:
            assert (await ask.references(place)).sure == expected, place


async def test_a_files_name_cannot_read_as_a_location_and_can_be_passed_back(project):
    project.write({"a.py:7:1: b.py": "def total(): ...\n"})
    async with project.mounted(servers.entry("ty")) as ask:
        [place] = (await ask.call({"operation": "findReferences", "symbol": "total"})).sure
        assert place == r"a.py\x3a7\x3a1: b.py:1:5"
        assert (await ask.definition(place)).sure == [place]
