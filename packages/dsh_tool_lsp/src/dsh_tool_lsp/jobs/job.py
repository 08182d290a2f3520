"""What an operation is given."""

from collections.abc import Sequence

from attrs import frozen

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.asking.arguments import Arguments
from dsh_tool_lsp.code.project.memory import Memory
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.render.body import NO_RESULTS, Silence
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place


@frozen
class Job(Inquiry):
    """Only a job's own folder sees this much. The wings below are given its `Inquiry`, or a part of that."""

    arguments: Arguments
    memory: Memory
    wants_data: bool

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
