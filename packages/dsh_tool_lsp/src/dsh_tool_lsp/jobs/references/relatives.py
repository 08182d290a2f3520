"""How kin are shown among implementations and in a hierarchy."""

from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.kinship.kin import Kin, Tie

ADVICE = "too, which could not be ruled out"
_REASONS = {Tie.MIXED_IN: Reason.MIXED_IN, Tie.SHAPE: Reason.SHAPE}


def as_possible(kin: Kin) -> Possible:
    return Possible(_REASONS.get(kin.tie, Reason.KINSHIP))


def where_written(job: Job, declaration: Declaration) -> Occurrence:
    """A class with no name is shown at the name of its base."""
    if declaration.name or not declaration.bases:
        return job.files.occurrence_of(declaration)
    return job.files.bases_of(declaration)[0]
