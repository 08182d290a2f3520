"""A function whose body has gone while its prototype stays. Each file still compiles, and only the linker objects."""

from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.signatures import signature
from dsh_tool_lsp.meaning.problems.touched import Touched


async def warn_of_lost_bodies(inquiry: Inquiry, touched: Touched) -> None:
    files, budget = inquiry.files, inquiry.budget.half()
    for old in (each for some in (*touched.removed.values(), *touched.altered.values()) for each in some):
        language = files.language(old.path)
        if old.sort is not Sort.FUNCTION or _is_prototype(old) or not language.blind_spots.bodies_are_linked:
            continue
        declared = (await inquiry.index.declared(old.name, language, budget)).items
        # A definition need not write the namespaces of its class.
        alike = [
            each for each in declared if each.sort is Sort.FUNCTION and each.containers[-1:] == old.containers[-1:]
        ]
        left = [each for each in alike if _is_prototype(each) and signature(each, language) == signature(old, language)]
        bodies = [signature(each, language) for each in alike if not _is_prototype(each)]
        if left and signature(old, language) not in bodies:
            place = files.some_lines(map(files.occurrence_of, left))
            cause = (
                f"{old.qualified} is still declared at {place}, and its definition in {files.name_of(old.path)} is gone"
            )
            inquiry.remarks.warn(f"{cause}, so a call of it will not link")


def _is_prototype(declaration: Declaration) -> bool:
    return "prototype" in declaration.marks
