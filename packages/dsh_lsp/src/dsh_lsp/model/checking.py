"""The problems of many files at once. Only our three distributions share this, and nothing in it is promised."""

from collections.abc import Collection, Sequence

from attrs import frozen

from dsh_lsp.model.requests import InWorkspace
from dsh_lsp.model.results import Problems
from dsh_lsp.model.values import Source


@frozen
class Checked:
    """`files` has a result for each source of the request, in order; None for one that was not reached."""

    files: Sequence[Problems | None] = ()
    outside_build: Sequence[str] = ()
    """Those of the request's `only_in_build` that were passed over."""
    settings: Sequence[str] = ()
    """Those of the request's `changed` files that bear on what the server finds, in any file."""
    pretendable: Sequence[str] = ()
    """Those of them that are sources of which the server can be shown another text, though it is not given them."""
    looks_across_files: bool = True
    """False if a file's problems depend on no other source file, as with most linters."""
    heeds_texts_across_files: bool = False
    """Whether it is known that a text in `pretended` counts for the files that import it, too."""
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Check(InWorkspace[Checked]):
    """After `seconds` of the server's turn, no more files are begun.

    The server is shown the `pretended` texts in place of those on disk, or where there are none.
    """

    operation, result = "diagnostics", Checked
    sources: Sequence[Source]
    seconds: float
    pretended: Sequence[Source] = ()
    changed: Sequence[str] = ()
    """Files that this server is not given."""
    created: Collection[str] = ()
    """Those of them that the commit lacks."""
    only_in_build: Collection[str] = ()
    """Sources to pass over if they are for another platform or build, which is dear to load."""
