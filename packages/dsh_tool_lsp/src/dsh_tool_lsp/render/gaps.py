"""The gaps of a call, in words."""

from collections.abc import Collection, Iterator

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.render.places import Namer


def warnings_of(gaps: Collection[Gap], namer: Namer, terms: Terms, *, found_any: bool) -> Iterator[str]:
    """A bundle repeats other files, so it casts doubt only where nothing was found in those."""

    def of(cause: Cause) -> list[Gap]:
        return sorted((gap for gap in gaps if gap.cause is cause), key=lambda gap: gap[1:])

    def names(some: list[Gap]) -> str:
        return some_of([namer.of_path(gap.path).name + (f" ({gap.detail})" if gap.detail else "") for gap in some])

    if unread := [*of(Cause.UNREAD), *([] if found_any else of(Cause.BUNDLE))]:
        is_over_the_limit = any(gap.is_too_large for gap in unread)
        cure = "; maxDocumentBytes in lsp.json sets the limit on size" if is_over_the_limit else ""
        yield f"not searched, so something may be missing: {names(unread)}{cure}"
    if left_out := of(Cause.LEFT_OUT):
        yield (
            f"the sparse checkout leaves out {counted(len(left_out), 'source file')}, so something may be missing: "
            f"{names(left_out)}; `git sparse-checkout add` brings a folder in"
        )
    if of(Cause.NO_TIME):
        yield f"not every file was searched in time; call again to go on, or narrow it with {terms.argument('within')}"
    for gap in of(Cause.FAILED):
        yield f"something may be missing: {gap.detail}"
