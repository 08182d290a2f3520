"""What a survey must look into next, to give a verdict on the candidates that it is asked about. It does no I/O."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dsh_tool_lsp.jobs.unused.graph import Candidate, Doubt, is_surely_used

_NEW_USERS = 2
"""Of one candidate in one round. One live user is enough, and most are."""
_IN_A_CIRCLE = 20


class Outstanding(NamedTuple):
    further: list[Candidate]
    """A verdict hangs on them, and they have not been sifted."""
    unsettled: list[Candidate]
    """A verdict hangs on them, and their class is alive."""

    @property
    def without_users(self) -> list[Candidate]:
        """These go first. Many of the others turn out to be alive by them."""
        return [each for each in self.unsettled if each.all_users <= {each}]

    @property
    def next_to_settle(self) -> list[Candidate]:
        """Those that hang on no other. Where all do, some of a circle."""
        waiting = [each for each in self.unsettled if not each.has_all_users] or self.unsettled
        open_ones = set(self.unsettled)
        first = [each for each in self.unsettled if open_ones.isdisjoint(each.all_users - {each})]
        return first or waiting[: max(_IN_A_CIRCLE, len(waiting) // 4)]


def outstanding_for(
    asked: Sequence[Candidate], sifted: Collection[Candidate], alive: Collection[Candidate]
) -> Outstanding:
    """A doubt keeps a candidate alive. For one that is asked about, a sure use is sought all the same."""
    open_ones = [each for each in asked if each not in alive or not _has_its_verdict(each, alive)]
    seen, further = set(open_ones), dict[Candidate, None]()
    for candidate in open_ones:
        others = _hung_on(candidate, alive)
        further |= dict.fromkeys([each for each in others if each not in sifted][:_NEW_USERS])
        known = [each for each in others if each in sifted and each not in seen]
        seen.update(known)
        open_ones += known
    unsettled = (each for each in open_ones if not (each in alive or each.is_settled or each.doubt))
    return Outstanding(list(further), [each for each in unsettled if each.holder is None or each.holder in alive])


def _has_its_verdict(candidate: Candidate, alive: Collection[Candidate]) -> bool:
    return candidate.doubt is Doubt.IMPLICIT or is_surely_used(candidate, alive)


def _hung_on(candidate: Candidate, alive: Collection[Candidate]) -> list[Candidate]:
    """Its class, and then its users."""
    if candidate.holder and candidate.holder not in alive:
        return [candidate.holder]
    users = candidate.users if candidate in alive else candidate.all_users
    return sorted((each for each in users if each and each not in alive), key=lambda each: each.first)
