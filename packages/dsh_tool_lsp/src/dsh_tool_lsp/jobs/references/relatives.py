"""How kin are shown among implementations and in a hierarchy."""

from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence

ADVICE = "too, which could not be ruled out"


def where_written(files: Files, declaration: Declaration) -> Occurrence:
    """A class with no name is shown at the name of its base."""
    if declaration.name or not declaration.bases:
        return files.occurrence_of(declaration)
    return files.bases_of(declaration)[0]
