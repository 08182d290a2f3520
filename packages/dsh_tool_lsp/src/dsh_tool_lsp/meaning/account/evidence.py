"""Which unsettled places are likeliest, by their text alone. They are checked first and shown first."""

import os
from collections.abc import Collection, Iterable
from itertools import takewhile

from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.account.known import Subject

LIKELY, NEAR, FAR = range(3)

_MIN_HINT = 3


class Evidence:
    def __init__(self, subject: Subject, linked: Collection[Occurrence], home: str) -> None:
        self._receivers = {each.receiver for each in linked}.difference(subject.language.names.own_receivers, [""])
        self._owners = {name for each in subject.declarations if each.is_member for name in each.containers[-1:]}
        self._near = {each.document: True for each in linked}
        self._folders = os.path.dirname(home).split(os.sep)

    def tier(self, place: Occurrence) -> int:
        """`LIKELY` if the receiver is written as at a linked use or as the class; `NEAR` if the file knows of it."""
        receiver = place.receiver
        hint = receiver.strip("_()").lower().removesuffix("s")
        if receiver in self._receivers or (len(hint) >= _MIN_HINT and hint in map(str.lower, self._owners)):
            return LIKELY
        return NEAR if self._is_near(place.document) else FAR

    def likeliest_first(self, places: Iterable[Occurrence]) -> list[Occurrence]:
        """A file's places stay together, since a server opens it once for all of them."""
        grouped = by_document(places)

        def rank(document: Document) -> tuple[int, int, str]:
            shared = takewhile(bool, map(str.__eq__, self._folders, document.path.split(os.sep)))
            return min(map(self.tier, grouped[document])), -len(list(shared)), document.path

        return [each for document in sorted(grouped, key=rank) for each in grouped[document]]

    def _is_near(self, document: Document) -> bool:
        if document not in self._near:
            self._near[document] = any(owner in document.text for owner in self._owners)
        return self._near[document]
