"""What it takes to learn what a name means. It does not say which job asks."""

from typing import Self

from attrs import evolve, frozen

from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.kinship.classes import Pedigree
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.render.gaps import warnings_of


@frozen
class Inquiry:
    """Of one call, or of a step of it."""

    files: Files
    index: Index
    servers: Servers
    budget: Budget
    remarks: Remarks
    selection: Selection
    options: Options
    terms: Terms
    pedigree: Pedigree

    def aside(self, budget: Budget) -> Self:
        """The same call for a step whose remarks and gaps are its own."""
        remarks = Remarks()
        index, servers = Index(self.files, remarks.gaps), self.servers.aside(budget, remarks)
        return evolve(self, budget=budget, remarks=remarks, index=index, servers=servers)

    def kinship(self, language: Language, budget: Budget) -> Kinship:
        """The call's one kinship, for a step that has some time. What any step learns whole, all the others know."""
        return Kinship(self.files, self.index, self.servers, language, budget, self.pedigree)

    def warnings_of_gaps(self, *, found_any: bool) -> list[str]:
        """A gap in a file that the call leaves out is none of its answer's."""
        gaps = [gap for gap in self.remarks.gaps if not gap.path or self.selection.wants(gap.path)]
        return list(warnings_of(gaps, self.files.namer, self.terms, found_any=found_any))
