"""The one place where a change becomes an answer: its patch, saved, and the command that applies it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.internal.repositories import repository_of
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.proof.proof import Proof
from dsh_tool_lsp.render.body import NO_RESULTS
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.states.applying import SavedPatch, save_patch
from dsh_tool_lsp.states.change import Change
from dsh_tool_lsp.states.compare import Difference, compare
from dsh_tool_lsp.states.patch import FilePatch, diff_of, patches_of
from dsh_tool_lsp.states.state import WORKING_TREE, with_change


class Offer(NamedTuple):
    what: str
    """It begins the sentence that sums it up."""
    change: Change
    proof: Proof
    """It has no fault."""
    shown: Sequence[Place] = ()
    """The places that it changes, and that no proof can speak for."""
    possible: Sequence[Place] = ()
    """Those that it leaves alone, and may bear on."""
    unproved: int = 0
    """How many possible uses there are, be they changed or not."""
    places: int | None = None
    """How many the summary counts, if not one for each edit."""


def can_be_patched(files: Files, place: Occurrence) -> bool:
    document = place.document
    is_plain = document.utf8 and not document.is_bundle and not holds_secrets(document.path)
    return is_plain and files.is_own(document.path) and not os.path.islink(document.path)


async def offer(files: Files, remarks: Remarks, terms: Terms, offered: Offer) -> Listing:
    what, change, proof, shown, possible, unproved, places = offered
    top = repository_of(files.workspace) or files.workspace
    ignored = await files.ignored_among([*change.edited, *change.deleted])

    def write(check: Checkpoint) -> tuple[Difference, list[FilePatch], SavedPatch]:
        patches = patches_of(files, change, top, ignored)
        difference = compare(files, WORKING_TREE, with_change(files, WORKING_TREE, change), check)
        return difference, patches, save_patch(patches, top)

    try:
        difference, patches, saved = await in_thread(write)
    except OSError as error:
        raise LspError(ErrorCode.UNAVAILABLE, f"the patch could not be written: {error}") from None
    total = sum(map(len, change.edited.values())) if places is None else places
    summary = f"{what}{_extent_of(change, total)}. {_proved(proof, unproved)}"
    if proof.lacks:
        remarks.warn("the patch is not proved whole; run the project's checker once it is applied")
    for place, problem, _ in proof.warnings[:1]:
        message = "" if place.path in ignored else f": {' '.join(problem.message.split())[:150]}"
        remarks.warn(f"it brings {counted(len(proof.warnings), 'new warning')}, as at {files.place(place)}{message}")
    if ignored:
        remarks.note(f"git ignores {files.some_of(ignored)}, so the patch changes that without quoting it")
    listing = Listing(shown, possible, NO_RESULTS, terms)
    listing.more_fields |= {"total": total, "files": len(change.edited), "moved": len(change.moved)}
    listing.more_fields |= {"created": len(change.created), "folder": str(top)}
    listing.more_fields |= {"patch": diff_of(patches), "patch_file": str(saved.path)}
    listing.more_fields |= {"command": saved.command, "needs_command": not saved.is_plain, "proved": not proof.lacks}
    listing.head = [summary, f"Nothing has changed yet. To apply it: {saved.command}"]
    listing.about = set(map(files.namer.of_path, difference.paths))
    return listing


def _extent_of(change: Change, places: int) -> str:
    """It goes on from what the change is."""
    edited, moved, created = len(change.edited), len(change.moved), len(change.created)
    extent = f" at {counted(places, 'place')} in {counted(edited, 'file')}" if edited else " with no edit"
    if moved:
        extent += f", and {counted(moved, 'file')} {'moves' if moved == 1 else 'move'}"
    if created:
        extent += f", and {counted(created, 'file')} {'is' if created == 1 else 'are'} new"
    return extent


def _proved(proof: Proof, possible: int) -> str:
    found = f"no new error in {counted(proof.checked, 'file')}"
    if proof.kept:
        found = f"same meaning at {counted(proof.kept, 'name')}, {found}"
    if not proof.lacks:
        return f"Proved, but for {counted(possible, 'possible use')}: {found}." if possible else f"Proved: {found}."
    cause = proof.lacks.rstrip(".")
    return f"Proved only in part ({found}), as {cause}." if proof.kept or proof.checked else f"Not proved, as {cause}."
