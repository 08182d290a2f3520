"""What an operation is given."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.arguments import Arguments
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.project.memory import Memory
from dsh_tool_lsp.project.servers import Servers
from dsh_tool_lsp.remarks import Remarks
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.source.document import Occurrence
from dsh_tool_lsp.terms import Terms
from dsh_tool_lsp.within import Selection


class Job(NamedTuple):
    arguments: Arguments
    options: Options
    selection: Selection
    terms: Terms
    budget: Budget
    remarks: Remarks
    files: Files
    servers: Servers
    memory: Memory
    wants_data: bool

    def place(self, occurrence: Occurrence) -> Place:
        at = occurrence.position
        return Place(self.files.namer.of_path(occurrence.document.path), at.line + 1, at.character + 1)

    def listing(self, places: Sequence[Place], possible: Sequence[Place] = (), empty: str = "No results.") -> Listing:
        """Only what `within` and `exclude` leave."""
        for argument, wanted in self.selection.filters():
            total = len(places), len(possible)
            places = [each for each in places if wanted(each.file.path or each.file.name)]
            possible = [each for each in possible if wanted(each.file.path or each.file.name)]
            left_out = {"location": total[0] - len(places), "possible use": total[1] - len(possible)}
            if counts := [counted(count, noun) for noun, count in left_out.items() if count]:
                self.remarks.note(f"{self.terms.argument(argument)} leaves out {' and '.join(counts)}")
                empty = "No results."
        return Listing(places, possible, empty, self.terms)
