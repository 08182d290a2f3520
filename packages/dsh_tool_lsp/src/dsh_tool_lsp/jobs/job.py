"""What an operation is given."""

from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from dsh_lsp import Location
from dsh_lsp.kit.text import counted
from dsh_tool_lsp.asking.arguments import Arguments
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.remarks import Remarks, some_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.project.memory import Memory
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.render.body import NO_RESULTS, Silence
from dsh_tool_lsp.render.gaps import warnings_of
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place


@frozen
class Job:
    arguments: Arguments
    options: Options
    selection: Selection
    terms: Terms
    budget: Budget
    remarks: Remarks
    files: Files
    index: Index
    servers: Servers
    memory: Memory
    wants_data: bool

    def aside(self, budget: Budget) -> "Job":
        """The same call for a step whose remarks and gaps are its own."""
        remarks = Remarks()
        index, servers = Index(self.files, remarks.gaps), self.servers.aside(budget, remarks)
        return evolve(self, budget=budget, remarks=remarks, index=index, servers=servers)

    def warnings_of_gaps(self, *, found_any: bool) -> list[str]:
        """A gap in a file that the call leaves out is none of its answer's."""
        gaps = [gap for gap in self.remarks.gaps if not gap.path or self.selection.wants(gap.path)]
        return list(warnings_of(gaps, self.files.namer, self.terms, found_any=found_any))

    def place(self, at: Occurrence | Declaration | Location) -> Place:
        if isinstance(at, Location):
            file, position = self.files.namer.of_uri(at.uri), at.range.start
        else:
            file, position = self.files.namer.of_path(at.path), at.position
        return Place(file, position.line + 1, position.character + 1)

    def some_lines(self, places: Iterable[Occurrence]) -> str:
        """For a remark: the first few, each as FILE:LINE."""
        return some_of(list(dict.fromkeys(f"{each.file.name}:{each.line}" for each in sorted(map(self.place, places)))))

    def listing(
        self, places: Sequence[Place], possible: Sequence[Place] = (), silence: Silence = NO_RESULTS
    ) -> Listing:
        """Only what `within` and `exclude` leave."""
        for argument, wanted in self.selection.filters():
            total = len(places), len(possible)
            places = [each for each in places if wanted(each.file.path or each.file.name)]
            possible = [each for each in possible if wanted(each.file.path or each.file.name)]
            left_out = {"location": total[0] - len(places), "possible use": total[1] - len(possible)}
            if counts := [counted(count, noun) for noun, count in left_out.items() if count]:
                self.remarks.note(f"{self.terms.argument(argument)} leaves out {' and '.join(counts)}")
                silence = NO_RESULTS
        return Listing(places, possible, silence, self.terms)
