"""Why a server has not said what a place means."""

from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.servers import Answers, Failed


def why_unanswered(files: Files, answers: Answers, place: Occurrence) -> Possible | None:
    """None if the server has said what a place means, or that it means nothing."""
    if place not in answers:
        return Possible(Reason.UNCHECKED if files.source(place.document) else Reason.UNSERVED)
    answer = answers[place]
    return Possible(Reason.FAILED, answer.cause) if isinstance(answer, Failed) else None
