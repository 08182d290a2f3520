"""The rules of the tool's own layout that no import contract can hold."""

import ast

from tests.support.project import CHECKOUT

TOOL = CHECKOUT / "packages/dsh_tool_lsp/src/dsh_tool_lsp"
TREES = {
    path.relative_to(TOOL).as_posix(): ast.parse(path.read_text("utf-8"))
    for path in sorted(TOOL.rglob("*.py"))
    if "languages" not in path.relative_to(TOOL).parts
}
# Each file that may use a pattern, with what its patterns read. None of that is source.
PATTERNS = {
    "asking/arguments.py": "arguments",
    "asking/selection.py": "arguments",
    "code/project/files.py": "a file's name, as it was given",
    "frontends/cli.py": "arguments",
    "frontends/mcp_messages.py": "MCP's messages",
    "jobs/checking/quotes.py": "a checker's messages",
    "meaning/problems/ages.py": "a checker's messages",
    "meaning/symbols/names.py": "a name, as a caller or a server gives it",
    "meaning/symbols/outline.py": "a server's labels",
    "meaning/targets/byname.py": "arguments",
    "meaning/targets/byposition.py": "arguments",
    "meaning/targets/components.py": "arguments",
    "meaning/targets/libraries.py": "arguments",
    "render/body.py": "the lines of an answer",
    "render/markdown.py": "a server's hover text",
    "render/places.py": "a file's name",
    "states/patch.py": "a file's name",
}
OF_A_PATTERN = {"match", "fullmatch", "search", "finditer", "findall", "sub", "subn", "is_like"}
OF_SOURCE = {"text", "text_of", "line_text", "before", "after"}


def nodes(tree, kind):
    return [each for each in ast.walk(tree) if isinstance(each, kind)]


def patterns_on_source(tree):
    """The calls of a pattern whose arguments hold a file's text, or a variable that was assigned some."""

    def is_source(node, variables):
        names = {each.id for each in nodes(node, ast.Name)}
        return bool(OF_SOURCE & {each.attr for each in nodes(node, ast.Attribute)} or names & variables)

    for function in nodes(tree, ast.FunctionDef | ast.AsyncFunctionDef):
        assigned = (each for each in nodes(function, ast.Assign) if is_source(each.value, set()))
        variables = {name.id for each in assigned for name in nodes(each.targets[0], ast.Name)}
        for call in nodes(function, ast.Call):
            if ast.unparse(call.func).rpartition(".")[2] in OF_A_PATTERN:
                yield from (ast.unparse(call) for each in call.args if is_source(each, variables))


def test_outside_the_languages_no_pattern_reads_source():
    def imports_patterns(tree):
        modules = [name.name for each in nodes(tree, ast.Import) for name in each.names]
        return not {"re", "regex", "fnmatch"}.isdisjoint(
            [*modules, *(each.module for each in nodes(tree, ast.ImportFrom))]
        )

    assert {name for name, tree in TREES.items() if imports_patterns(tree)} == set(PATTERNS)
    below_rendering = (tree for name, tree in TREES.items() if not name.startswith("render/"))
    assert [call for tree in below_rendering for call in patterns_on_source(tree)] == []


def test_a_pattern_on_source_would_be_seen():
    direct, held = "END.search(place.document.text)", "re.match(HEAD, line)"
    tree = ast.parse(f"def f(place):\n    {direct}\n    line = place.before(80)\n    {held}")
    assert list(patterns_on_source(tree)) == [direct, held]


def test_a_function_that_uses_a_few_parts_of_a_call_takes_those():
    parts = {"files", "index", "servers", "budget", "remarks", "selection", "options", "terms", "arguments"}
    too_wide = []
    for name, tree in TREES.items():
        for function in nodes(tree, ast.FunctionDef | ast.AsyncFunctionDef):
            for whole in (each.arg for each in function.args.args if each.arg in ("job", "inquiry")):
                used = [each.attr for each in nodes(function, ast.Attribute) if ast.unparse(each.value) == whole]
                is_passed_on = len(used) < sum(each.id == whole for each in nodes(function, ast.Name))
                if not is_passed_on and set(used) <= parts and len(set(used)) <= 2:
                    too_wide.append(f"{name}: {function.name}")
    assert too_wide == []
