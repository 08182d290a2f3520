"""Only a server's own files know its habits."""

import re

import pytest

from dsh_lsp_stdio.servers.catalogue import records
from dsh_lsp_stdio.servers.untested import UNTESTED
from tests.support.project import CHECKOUT


def names_of_servers():
    names = {"tsserver", *(each.command.split()[0] for each in UNTESTED.values())}
    for record in records():
        names.update(record.programs)
        if record.programs and not (record.language and record.language.name == record.name):
            names.add(record.name)
    return names


@pytest.mark.parametrize("package", ["dsh_lsp", "dsh_lsp_stdio"])
def test_no_code_outside_servers_names_a_server(package):
    top = CHECKOUT / "packages" / package / "src" / package
    name = re.compile(rf"(?<![a-z])({'|'.join(map(re.escape, names_of_servers()))})(?![a-z])", re.IGNORECASE)
    texts = {path.relative_to(top): path.read_text("utf-8") for path in top.rglob("*.py")}
    assert len(texts) > 50
    outside = {path: name.findall(text) for path, text in texts.items() if path.parts[0] != "servers"}
    assert {path: found for path, found in outside.items() if found} == {}
