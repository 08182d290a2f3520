"""The faults of a proof, in the words of a refusal. All of it blocks."""

from collections.abc import Sequence

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.proof.patched import EDITED, TOP, Landing
from dsh_tool_lsp.meaning.proof.proof import Complaint, Shift


def shift_in_words(files: Files, shift: Shift) -> str:
    at = f"the name at {files.place(shift.place)}"
    if lost := sorted(shift.before - shift.after - {EDITED}):
        return f"{at} means {_meaning_of(files, lost[0])}, and would no longer"
    if other := sorted(shift.after - shift.before - {EDITED}):
        return f"{at} would come to mean {_meaning_of(files, other[0])}"
    return f"{at} would no longer mean {'what it does' if shift.after else 'it'}"


def _meaning_of(files: Files, landing: Landing) -> str:
    if landing.line == TOP:
        return f"the module {files.name_of(landing.file)}"
    return f"what is declared at {files.name_of(landing.file)}:{landing.line + 1}"


def error_in_words(files: Files, error: Complaint) -> str:
    """A message may quote its file."""
    words = " ".join(error.problem.message.split())[:300].rstrip(".")
    message = "" if files.is_ignored(error.place.path) else f": {words}"
    there = "" if error.path == error.place.path else f" in {files.name_of(error.path)}"
    return f"{files.place(error.place)} would have a new error{there}{message}"


def more_faults(files: Files, others: Sequence[Occurrence]) -> str:
    """A further sentence, if there are any."""
    return f". The proof has {counted(len(others), 'more fault')}, at {files.some_lines(others)}" if others else ""
