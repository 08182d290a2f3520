"""What each agent of a session has been told, and the words for what it has not."""

import json
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from dsh_lsp.kit.text import counted, printable
from dsh_tool_lsp.frontends.hooks.entries import LedgerEntry
from dsh_tool_lsp.frontends.hooks.shelf import Shelf
from dsh_tool_lsp.render.listing import Row
from dsh_tool_lsp.render.places import Place

MAX_BYTES = 2000
"""Of a message, as JSON writes it."""
_ENVELOPE_BYTES, _FAILURE_BYTES, _LINE_BYTES = 450, 450, 320
_SAVED_AS = "told"


class Error(NamedTuple):
    entry: LedgerEntry
    place: Place


class Telling:
    """It is saved, so that a new daemon repeats nothing."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._told: set[tuple[str, int]] = set()
        self._reminded: set[int] = set()
        self._warned: set[tuple[str, str]] = set()
        shelf.load(_SAVED_AS, self._take_json)

    def was_told(self, entry: LedgerEntry) -> bool:
        """To each agent that may have brought it, or in a reminder to any."""
        return all((agent, entry.id) in self._told for agent in entry.author.agents) or self.was_reminded_of(entry)

    def was_reminded_of(self, entry: LedgerEntry) -> bool:
        return entry.id in self._reminded

    def news(self, agent: str, errors: Iterable[Error], failures: Sequence[str]) -> str:
        """A copy waits for the end of the turn, by which its original may have gone."""
        due = [each for each in errors if not each.entry.is_copy]
        new = without_echoes(due, lambda entry: (agent, entry.id) in self._told)
        own = [each for each in new if each.entry.author.is_sure]
        doubtful = [each for each in new if not each.entry.author.is_sure]
        lines = self._failure(agent, failures)
        if own:
            lines.append(f"dsh-lsp: your edits have brought {counted(len(own), 'new error')}:")
            lines += _rows(own, lines, share=2 if doubtful else 1)
        if doubtful:
            count = counted(len(doubtful), "new error")
            lines.append(f"dsh-lsp: {count} since your last turn, of unknown author. Mend only what you brought:")
            lines += _rows(doubtful, lines)
        told = {(agent, each.entry.id) for each in due}
        if lines or not told <= self._told:
            self._told |= told
            self.save()
        return "\n".join(lines)

    def reminder(self, agent: str, errors: Collection[Error]) -> str:
        if all(self.was_reminded_of(each.entry) for each in errors):
            return ""
        self._reminded.update(each.entry.id for each in errors)
        self._told.update((agent, each.entry.id) for each in errors)
        self.save()
        distinct = without_echoes(errors, lambda _: False)
        count = counted(len(distinct), "error")
        lines = [f"dsh-lsp: with your edits, {count} came and stayed. Mend that, or tell the user why not:"]
        return "\n".join(lines + _rows(distinct, lines))

    def keep_only(self, ids: Collection[int]) -> None:
        self._told = {each for each in self._told if each[1] in ids}
        self._reminded.intersection_update(ids)

    def forget_reminders(self) -> None:
        self._reminded.clear()
        self.save()

    def save(self) -> None:
        self._shelf.save(_SAVED_AS, [sorted(self._told), sorted(self._reminded), sorted(self._warned)])

    def _failure(self, agent: str, failures: Sequence[str]) -> list[str]:
        cause = next((each for each in failures if (agent, each) not in self._warned), None)
        if cause is None:
            return []
        self._warned.add((agent, cause))
        return [_cut(printable(f"dsh-lsp: warning: your edits are not fully checked: {cause}"), _FAILURE_BYTES)]

    def _take_json(self, saved: Any) -> None:
        told, reminded, warned = saved
        self._told, self._warned = ({(agent, what) for agent, what in each} for each in (told, warned))
        self._reminded = set(reminded)


def without_echoes(errors: Iterable[Error], is_known: Callable[[LedgerEntry], bool]) -> list[Error]:
    """Those that are not known yet, each once. Two servers may find one, and a parser stumbles along a whole line."""
    said, finders, distinct = set[Hashable](), dict[Hashable, str](), list[Error]()
    for error in sorted(errors, key=lambda each: (not is_known(each.entry), not each.entry.author.is_sure, each.place)):
        place, server = error.place, error.entry.marks.server
        saying = place.file, place.line, str(dict(place.fields)["message"]).casefold()
        is_another_s_find = finders.setdefault((place.file, place.line, place.character), server) != server
        if not (is_known(error.entry) or is_another_s_find or saying in said):
            distinct.append(error)
        said.add(saying)
    return distinct


def _rows(errors: Collection[Error], before: Sequence[str], share: int = 1) -> list[str]:
    """They take one share of the room. Each file's first error has a right to that before any file's second."""
    room, seen = (MAX_BYTES - _ENVELOPE_BYTES - sum(map(_size, before))) // share, dict[str, int]()
    ranks = {}
    for place in sorted({each.place for each in errors}):
        ranks[place] = seen[place.file.name] = seen.get(place.file.name, 0) + 1
    shown = {}
    for place in sorted(ranks, key=ranks.__getitem__):
        row = _cut(str(Row(place, None)), _LINE_BYTES)
        if (room := room - _size(row)) < 0:
            break
        shown[place] = row
    rows = [shown[place] for place in ranks if place in shown]
    if rest := [place for place in ranks if place not in shown]:
        files = counted(len({place.file for place in rest}), "file")
        rows.append(f"and {len(rest)} more in {files}; the lsp tool's diagnostics lists them")
    return rows


def _size(line: str) -> int:
    return len(json.dumps(line))


def _cut(line: str, limit: int) -> str:
    line = line[: 2 * limit]
    while _size(line) > limit:
        line = f"{line[: len(line) * 9 // 10 - 1]}…"
    return line
