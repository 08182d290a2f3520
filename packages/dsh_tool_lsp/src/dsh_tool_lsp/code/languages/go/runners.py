"""Go: `go test`, in the file's module and with the tags that take the file in."""

import ast
import os
import re
import shlex
from contextlib import suppress
from functools import partial

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.conditions import PROCESSOR, SYSTEM, BuildCondition, choices_among
from dsh_tool_lsp.code.languages.go.builds import GO_PROCESSORS, GO_SYSTEMS, platforms_of
from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.runners import RunnerCall, Runners, Specimen, SpecimenReader

_OF_THIS_MACHINE = {SYSTEM, {"x86_64": "amd64", "aarch64": "arm64"}.get(PROCESSOR, PROCESSOR), "gc", "cgo"}
_OF_THIS_MACHINE |= set() if SYSTEM == "windows" else {"unix"}
_NO_TAGS = {*GO_SYSTEMS, *GO_PROCESSORS, *_OF_THIS_MACHINE, "unix", "gccgo", "ignore", "race", "msan", "asan"}


class GoRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        module = next((each for each in folders_above(file.path) if premises.has(each, "go.mod")), None)
        tags = _tags_for(file)
        if module is None or tags is None:
            return None
        words = ["go", "test", *([f"-tags={','.join(tags)}"] if tags else [])]
        names = [each.name for each in file.declarations]
        benchmarks = [each for each in names if each.startswith("Benchmark") and each.isidentifier()]
        if benchmarks and not any(each.startswith(("Test", "Example", "Fuzz")) for each in names):
            words += [f"-bench={'|'.join(benchmarks)}", "-benchtime=1x"]
        package = relative(os.path.dirname(file.path), module)
        variables = (("GOWORK", "off"),) if _is_left_out_of_workspace(module, premises) else ()
        return RunnerCall(module, tuple(words), ("." if package == "." else f"./{package}",), variables=variables)


def _tags_for(file: Specimen) -> tuple[str, ...] | None:
    """None if no tags would have it built on this machine."""
    if not _OF_THIS_MACHINE.issuperset(platforms_of(file.path)):
        return None
    try:
        parts = tuple(_constraint(each.text.removeprefix("//go:build")) for each in file.captured("constraint"))
    except (SyntaxError, ValueError, RecursionError):
        return None
    condition = BuildCondition("all", parts)
    free = [each for each in condition.names() - _NO_TAGS if not each.startswith(("go1.", "goexperiment."))]
    return next((tags for tags in choices_among(free) if condition.holds(partial(_is_set, tags))), None)


def _is_set(tags: tuple[str, ...], name: str) -> bool:
    return name in tags or name in _OF_THIS_MACHINE or name.startswith("go1.")


def _constraint(text: str) -> BuildCondition:
    """Its operators bind as Python's `not`, `and` and `or` do, so Python's parser reads it."""
    spelled = re.sub(r"[\w.]+", r'"\g<0>"', text).replace("&&", " and ").replace("||", " or ").replace("!", " not ")
    return _condition(ast.parse(spelled.strip(), mode="eval").body)


def _condition(node: ast.expr) -> BuildCondition:
    match node:
        case ast.Constant(str(name)):
            return BuildCondition("name", name=name)
        case ast.UnaryOp(ast.Not(), operand):
            return BuildCondition("not", (_condition(operand),))
        case ast.BoolOp(operator, values):
            return BuildCondition("all" if isinstance(operator, ast.And) else "any", tuple(map(_condition, values)))
    raise ValueError("it is no build constraint")


def _is_left_out_of_workspace(module: str, premises: Premises) -> bool:
    """Go refuses to work in a module below a go.work that does not use it."""
    top = next((each for each in (module, *folders_above(module)) if premises.has(each, "go.work")), None)
    if top is None:
        return False
    used = set()
    for line in premises.read(top, "go.work").splitlines():
        with suppress(ValueError):
            words = shlex.split(line.partition("//")[0].replace("(", " ").replace(")", " ").replace("\\", "/"))
            if len(words) == 1 or words[:1] == ["use"]:
                used.add(os.path.normpath(os.path.join(top, words[-1])))
    return module not in used
