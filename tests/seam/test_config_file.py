"""lsp.json as people save it."""

import json
import os

import pytest

from dsh_lsp import LspError, mount
from tests.support import lacking
from tests.support.stub import Stub

CLEAN = json.dumps({"servers": {"größe": {"host": "stub", "extensionToLanguage": {"PY": "python"}}}}, indent=2)
CLEAN = CLEAN.encode().decode("unicode_escape")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
async def test_encodings_and_line_ends_give_the_same_result(project, encoding, newline):
    project.write({".dsh/lsp.json": CLEAN.replace("\n", newline).encode(encoding)})
    async with mount(project.root, plugins=[stub := Stub()]):
        assert [(server.name, server.extension_to_language) for server in stub.servers] == [
            ("größe", {".py": "python"})
        ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("\ufeff \r\n", "the file is empty"),
        ('{\n  // mine\n  "servers": {}}', "line 2, column 3: JSON allows no comments"),
        ('{"servers": {} /* mine */}', "line 1, column 16: JSON allows no comments"),
        ('{"servers": {},\n}', "JSON allows no trailing comma"),
        ('{"servers": {"a": {"args": ["x",]}}}', "JSON allows no trailing comma"),
        ('{"servers": {"a": {}, "a": {}}}', 'duplicate key "a"'),
        ('{"mcpServers": {}}', 'go under "servers", not "mcpServers"'),
        ("{'servers': {}}", "straight double quotes"),
        ("{\u201cservers\u201d: {}}", "straight double quotes"),
        ('{"servers":\u00a0{}}', "U+00A0 is not white space"),
        (r'{"servers": {"a": {"command": "C:\Program"}}}', "a backslash starts an escape"),
        ('{"servers": {"a": NaN}}', "NaN is not a JSON value"),
        ('{"servers": {', "line 1, column 14: not valid JSON"),
        ("[]", "the top level must be an object"),
        ('{"servers": []}', '"servers" must be an object'),
        ('{"servers": {"a": "pyright"}}', 'server "a" must be an object'),
        ('{"maxDocumentBytes": "1"}', '"maxDocumentBytes" must be a whole number'),
        (b'{"servers": {"gr\xf6\xdfe": {}}}', "neither UTF-8 nor UTF-16"),
        pytest.param("{}" + " " * (1 << 20), "too large", id="large"),
        pytest.param("[" * 500_000, "nested too deeply", id="absurdly deep"),
        pytest.param('{"a":' * 100 + "1" + "}" * 100, "nested too deeply", id="deep"),
    ],
)
async def test_a_faulty_file_fails_the_start_with_its_cause(project, content, cause):
    project.write({".dsh/lsp.json": content})
    with pytest.raises(LspError) as raised:
        async with mount(project.root):
            pass
    assert str(raised.value).startswith(f"LSP_CONFIG_INVALID: {project / '.dsh/lsp.json'}: ")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        pytest.param(lambda path: os.mkfifo(path), "not a regular file", marks=lacking.FIFOS),
        (os.mkdir, "a folder"),
        pytest.param(lambda path: os.symlink("gone", path), "a symlink", marks=lacking.SYMLINKS),
    ],
)
async def test_something_else_in_its_place_fails_the_start(project, home, make, cause):
    make(home / "lsp.json")
    with pytest.raises(LspError, match=cause):
        async with mount(project.root):
            pass
