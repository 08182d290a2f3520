"""What a body forbids: to drop a parameter that it uses, or to add one whose name means something there. It blocks."""

from collections.abc import Collection, Iterator

from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.values import Sort, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.code.source.signatures import ParameterList
from dsh_tool_lsp.code.source.spans import is_in_any
from dsh_tool_lsp.jobs.signature.refit import Refit


def refuse_what_a_body_forbids(files: Files, refit: Refit, cut: Collection[Span]) -> None:
    """`cut` are the arguments that its file loses. A use that only passes a parameter on goes with them."""
    written, document = refit.written, refit.written.place.document
    gone = [*cut, *(each.item.core for each in refit.dropped)]
    minds_positions = not document.language.calling.names_arguments and not refit.only_appends
    if written.reads_all and (refit.dropped or minds_positions):
        at = files.place(Occurrence(document, written.reads_all[0], written.reads_all[0]))
        raise invalid(f"the body takes all its arguments at once at {at}, which would not follow; change that first")
    for name in (name for each in refit.dropped for name in each.names):
        for place in _meanings_of(name, written, gone):
            raise invalid(f'"{name}" cannot go, as it is used at {files.place(place)}; list it, or remove that use')
    for name in (each.parameter.name for each in refit.slots if each.parameter not in refit.old):
        for place in _meanings_of(name, written, gone):
            cause = f"already means something else at {files.place(place)}, which a new parameter would hide"
            raise invalid(f'"{name}" {cause}; choose another name')


def _meanings_of(name: str, written: ParameterList, gone: Collection[Span]) -> Iterator[Occurrence]:
    """Where a parameter of that name is meant, or would be."""
    document = written.place.document
    if name in document.language.names.no_names:
        return
    inside = [each for each in document.occurrences(name) if is_in_any(each.start, [written.extent])]
    roles = document.roles_at([each.span for each in inside])
    declared = (role.declaration for role in roles if role.declaration and role.declaration.sort is Sort.PARAMETER)
    hidden = [each.scope for each in declared if each.scope and each.scope[0] > written.extent[0]]
    for place, role in zip(inside, roles, strict=True):
        is_text = role.text and not (role.embedded and role.in_macro)
        is_qualified = (role.member or role.dotted or role.keyword) and not role.shorthand
        if not (
            is_text
            or is_qualified
            or role.reserved
            or role.in_lookup
            or role.constructed
            or is_in_any(place.start, [*gone, *hidden])
        ):
            yield place
