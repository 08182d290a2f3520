"""Files as a refactoring rewrites them, pass by pass. It knows where each piece came from. All of it blocks."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.states.change import Carried, Change, TextEdit


class Excerpt(NamedTuple):
    """A piece of a file's current text. Wherever it is written, it is still the code that it was."""

    path: str
    start: int
    end: int


class Rewrite(NamedTuple):
    """In a piece that is a string, a line feed stands for the file's own end of line."""

    start: int
    end: int
    pieces: Sequence[str | Excerpt] = ()


class _Run(NamedTuple):
    """Text that is new, or that stands at `start` in today's file `origin`."""

    text: str
    origin: str = ""
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class _Text:
    def __init__(self, runs: Iterable[_Run]) -> None:
        self.runs: list[_Run] = []
        for run in (each for each in runs if each.text):
            last = self.runs[-1] if self.runs else None
            if last and last.origin == run.origin and (not run.origin or last.end == run.start):
                self.runs[-1] = last._replace(text=last.text + run.text)
            else:
                self.runs.append(run)
        self.starts = list(accumulate((len(each.text) for each in self.runs), initial=0))
        self.whole = "".join(each.text for each in self.runs)

    def placed(self) -> Iterator[tuple[int, _Run]]:
        return zip(self.starts, self.runs, strict=False)

    def between(self, start: int, end: int) -> Iterator[_Run]:
        for index in range(bisect_right(self.starts, start) - 1, min(bisect_left(self.starts, end), len(self.runs))):
            run, skipped = self.runs[index], max(start - self.starts[index], 0)
            yield _Run(run.text[skipped : end - self.starts[index]], run.origin, run.start + skipped)


class Manuscript:
    """A file is known by the path that it has today, and a new one by the path that it will have."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._texts: dict[str, _Text] = {}
        self._documents: dict[str, Document] = {}
        self._models: dict[str, str] = {}
        """For each new file, the one whose ends of lines it takes, if any."""
        self.moved: dict[str, str] = {}

    @property
    def paths(self) -> list[str]:
        """Of the files that are rewritten or new."""
        return sorted(self._texts)

    def is_new(self, path: str) -> bool:
        return path in self._models

    def destination(self, path: str) -> str:
        return self.moved.get(path, path)

    def create(self, path: str, like: str = "") -> None:
        """An empty file. Its lines will end as those of the file `like` do."""
        self._models[path], self._texts[path] = like, _Text(())

    def move(self, old: str, new: str) -> None:
        self.moved[old] = new
        self._documents.pop(old, None)

    def document(self, path: str) -> Document:
        """Its current text, under the path that it will have."""
        if path not in self._texts and path not in self.moved:
            return self._files.document(path)
        if path not in self._documents:
            self._documents[path] = self._files.with_text(self.destination(path), self._text_of(path).whole)
        return self._documents[path]

    def rewrite(self, rewrites: Mapping[str, Iterable[Rewrite]]) -> None:
        """One pass, whose offsets are all of the texts before it.

        A rewrite that lies inside another shows only where an excerpt carries it. Those that put text in at one offset
        apply in the order given.
        """
        ordered = {path: sorted(some, key=_outermost_first) for path, some in rewrites.items()}
        written = {path: _Text(self._rewritten(ordered, path)) for path, some in ordered.items() if some}
        self._texts |= written
        for path in written:
            self._documents.pop(path, None)

    def _rewritten(self, rewrites: Mapping[str, Sequence[Rewrite]], path: str) -> Iterator[_Run]:
        ending = self._ending_of(path)

        def runs_of(excerpt: Excerpt, inside: Sequence[Rewrite], around: Sequence[Rewrite]) -> Iterator[_Run]:
            text, done = self._text_of(excerpt.path), excerpt.start
            for each in inside:
                if each.start >= done:
                    yield from text.between(done, each.start)
                    yield from pieces_of(each, [*around, each])
                    done = each.end
                elif each.end > done:
                    raise ValueError(f"two rewrites of {excerpt.path} overlap")
            yield from text.between(done, excerpt.end)

        def pieces_of(rewrite: Rewrite, around: Sequence[Rewrite]) -> Iterator[_Run]:
            for piece in rewrite.pieces:
                if isinstance(piece, str):
                    yield _Run(piece.replace("\r\n", "\n").replace("\n", ending))
                else:
                    inner = _inside(rewrites.get(piece.path, ()), piece)
                    yield from runs_of(piece, [each for each in inner if each not in around], around)

        return runs_of(Excerpt(path, 0, len(self._text_of(path).whole)), rewrites[path], ())

    def _ending_of(self, path: str) -> str:
        model = self._models.get(path, path)
        first_line, found, _ = (self._files.document(model).text if model else "").partition("\n")
        return "\r\n" if found and first_line.endswith("\r") else "\n"

    def _text_of(self, path: str) -> _Text:
        return self._texts.get(path) or _Text([_Run(self._files.document(path).text, path)])

    def where(self, place: Occurrence) -> Excerpt | None:
        """Where a piece of today's file is now, by preference in that file. None if it is gone or rewritten."""
        if place.path not in self._texts:
            return Excerpt(place.path, *place.span)
        for path in (place.path, *self._texts):
            for at, run in self._texts[path].placed():
                if run.origin == place.path and run.start <= place.start and place.end <= run.end:
                    return Excerpt(path, at + place.start - run.start, at + place.end - run.start)
        return None

    def origin(self, path: str, offset: int) -> Occurrence | None:
        """The character of today's files that stands at an offset. None for one that is new."""
        run = next(self._text_of(path).between(offset, offset + 1), None)
        if run is None or not run.origin:
            return None
        return Occurrence(self._files.document(run.origin), run.start, run.end)

    def seams(self, path: str) -> list[Span]:
        """In the current text: all that is new, and an empty span wherever something was cut out or joined."""
        text, seams = self._text_of(path), list[Span]()
        last = _Run("", path)
        for at, run in text.placed():
            if not run.origin:
                seams.append((at, at + len(run.text)))
            elif last.origin and (last.origin, last.end) != (run.origin, run.start):
                seams.append((at, at))
            last = run
        if last.origin and (self.is_new(path) or (last.origin, last.end) != (path, len(self._today(path)))):
            seams.append((len(text.whole), len(text.whole)))
        return seams

    def _today(self, path: str) -> str:
        return "" if self.is_new(path) else self._files.document(path).text

    def change(self) -> Change:
        edited, created, carried = dict[str, list[TextEdit]](), dict[str, str](), list[Carried]()
        for path, text in self._texts.items():
            if self.is_new(path):
                created[path], staying = text.whole, set()
            elif text.whole == self._today(path):
                continue
            else:
                staying = _staying(text.runs, path)
                edited[path] = list(_edits(text.runs, staying, len(self._today(path))))
            for index, (at, run) in enumerate(text.placed()):
                if run.origin and index not in staying:
                    carried.append(Carried(run.origin, run.start, len(run.text), path, at))
        return Change(edited, created, dict(self.moved), carried=carried)


def _outermost_first(rewrite: Rewrite) -> tuple[int, bool, int]:
    """What is put in at an offset goes before what replaces the text from there on."""
    return rewrite.start, rewrite.end > rewrite.start, -rewrite.end


def _inside(rewrites: Sequence[Rewrite], excerpt: Excerpt) -> Iterator[Rewrite]:
    """What is put in at its very edge lies beside it, and a cut of all of it only takes it away from its place."""
    first = bisect_left(rewrites, excerpt.start, key=lambda each: each.start)
    for each in rewrites[first : bisect_left(rewrites, excerpt.end, key=lambda each: each.start)]:
        if excerpt.start < each.end <= excerpt.end and (each.pieces or each[:2] != excerpt[1:]):
            yield each


def _staying(runs: Sequence[_Run], path: str) -> set[int]:
    """The indexes of runs that are in today's order, and so need no edit. The longest are taken first."""
    own = (index for index, run in enumerate(runs) if run.origin == path)
    chosen: list[int] = []
    for index in sorted(own, key=lambda index: -len(runs[index].text)):
        at = bisect_left(chosen, index)
        follows = at == 0 or runs[chosen[at - 1]].end <= runs[index].start
        if follows and (at == len(chosen) or runs[index].end <= runs[chosen[at]].start):
            chosen.insert(at, index)
    return set(chosen)


def _edits(runs: Sequence[_Run], staying: set[int], old_length: int) -> Iterator[TextEdit]:
    done, waiting = 0, list[str]()
    for index, run in enumerate(runs):
        if index not in staying:
            waiting.append(run.text)
            continue
        if waiting or run.start > done:
            yield TextEdit(done, run.start, "".join(waiting))
        done, waiting = run.end, []
    if waiting or done < old_length:
        yield TextEdit(done, old_length, "".join(waiting))
