"""From the new order to each list of the family, and from those and the calls to a manuscript. All of it blocks."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.signatures import ParameterList
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.reshaping.dropping import drop_unused_imports
from dsh_tool_lsp.jobs.signature.bodies import refuse_what_a_body_forbids
from dsh_tool_lsp.jobs.signature.calls import NewCall
from dsh_tool_lsp.jobs.signature.declaring import rewritten_declaration
from dsh_tool_lsp.jobs.signature.order import Slot
from dsh_tool_lsp.jobs.signature.refit import Refit, refit_of
from dsh_tool_lsp.jobs.signature.writing import rewritten_call
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite


def refits_of(
    files: Files, model: ParameterList, lists: Collection[ParameterList], order: Sequence[Slot]
) -> list[Refit]:
    """The model's comes first."""
    declared = [each for written in lists if (each := written.place.role.declaration)]
    refits = []
    for written in sorted(lists, key=lambda each: (each != model, each.place.path, each.extent)):
        refit = refit_of(files, written, model, order, repeats=_repeats(written, declared))
        if not (refit.is_unchanged or can_be_patched(files, written.place)):
            cause = "in a file that is a library's, a bundle, not UTF-8, or made for secrets"
            raise invalid(f"it is also declared at {files.place(written.place)}, {cause}")
        refits.append(refit)
    return refits


def _repeats(written: ParameterList, declared: Sequence[Declaration]) -> bool:
    """Whether another declaration of the same function is the one to give defaults."""
    own = written.place.role.declaration
    if own is None or not written.place.document.language.signatures.only_prototypes_have_defaults:
        return False
    twins = (each for each in declared if each.identity == own.identity)
    first = min(twins, key=lambda each: ("prototype" not in each.marks, each))
    return first != own and (first.path == own.path or "prototype" in first.marks)


def manuscript_of(files: Files, refits: Sequence[Refit], calls: Sequence[NewCall]) -> Manuscript:
    rewrites: defaultdict[str, list[Rewrite]] = defaultdict(list)
    cut: defaultdict[str, list[Span]] = defaultdict(list)
    for new in calls:
        rewrites[new.call.place.path].append(rewritten_call(new.call, new.arguments))
        cut[new.call.place.path] += (each.item.core for each in new.dropped)
    places = [each.written.place for each in refits]
    empty_list = max(each.document.language.signatures.no_parameters(each.path) for each in places)
    for refit in (each for each in refits if not each.is_unchanged):
        refuse_what_a_body_forbids(files, refit, cut[refit.written.place.path])
        rewrites[refit.written.place.path] += rewritten_declaration(refit, empty_list)
    manuscript = Manuscript(files)
    manuscript.rewrite(rewrites)
    losing = [*(path for path in cut if cut[path]), *(each.written.place.path for each in refits if each.dropped)]
    for path in dict.fromkeys(losing):
        drop_unused_imports(files, manuscript, path)
    return manuscript
