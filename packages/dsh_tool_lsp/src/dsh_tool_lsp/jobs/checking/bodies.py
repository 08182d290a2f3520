"""A function whose body has gone while its prototype stays. Each file still compiles, and only the linker objects."""

from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.touched import Touched


async def warn_of_lost_bodies(inquiry: Inquiry, touched: Touched) -> None:
    files, budget = inquiry.files, inquiry.budget.half()
    for old in (each for some in (*touched.removed.values(), *touched.altered.values()) for each in some):
        language = files.language(old.path)
        if old.sort is not Sort.FUNCTION or _is_prototype(old) or not language.blind_spots.bodies_are_linked:
            continue
        declared = (await inquiry.index.declared(old.name, language, budget)).items
        functions = [each for each in declared if each.sort is Sort.FUNCTION]
        prototypes = [each for each in functions if _is_prototype(each) and _defines(files, old, each)]
        bodies = [each for each in functions if not _is_prototype(each)]
        if left := [each for each in prototypes if not any(_defines(files, body, each) for body in bodies)]:
            place, home = files.some_lines(map(files.occurrence_of, left)), files.name_of(old.path)
            cause = f"{old.qualified} is still declared at {place}, and its definition in {home} is gone"
            inquiry.remarks.warn(f"{cause}, so a call of it will not link")


def _is_prototype(declaration: Declaration) -> bool:
    return "prototype" in declaration.marks


def _defines(files: Files, body: Declaration, prototype: Declaration) -> bool:
    """A definition need not write the namespaces of its class."""
    if body.containers[-1:] != prototype.containers[-1:]:
        return False
    return files.language(body.path).names.may_define(body.parameters or (), prototype.parameters or ())
