"""The ways in which a package runs tests, and which of them is meant for a file."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from wcmatch import glob

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.runners import SettingsTable
from dsh_tool_lsp.code.languages.typescript.harnesses import (
    HARNESSES,
    MOCHA,
    NODE,
    ScriptArguments,
    ScriptHarness,
    without_waiting,
)
from dsh_tool_lsp.code.languages.typescript.tasks import PackageScripts, ScriptStep

_MEASURERS = ("c8", "nyc")
_LOADERS = ("dotenv", "dotenvx", "env-cmd")
"""They read variables from a file, and run the rest of their command."""
_OF_LOADERS, _OF_NODE = ("-e", "-f", "-v", "--file", "--env-file"), ("-r", "--require", "--import", "--loader")
_BY_PROGRAM = {each.program: each for each in HARNESSES} | {"_mocha": MOCHA, "ts-mocha": MOCHA, "tsx": NODE}
_COMMON_WORDS = {"test", "tests", "spec", "run", "js", "ts", "src", "lib"}
_BUILDS = re.compile(r"\b(build|compile|bundle|generate|rollup|tsup|tshy|webpack|babel)\b")


class HarnessUse(NamedTuple):
    """A runner, as a package starts it."""

    harness: ScriptHarness
    step: ScriptStep
    start: tuple[str, ...]
    """Its program, or Node with its options and the runner's file."""
    arguments: ScriptArguments = ScriptArguments()
    loader: tuple[str, ...] = ()
    build: str = ""
    """The name of its script, if that builds something first."""


def uses_in_scripts(folder: str, manifest: SettingsTable) -> Iterator[HarnessUse]:
    """Those of the script `test` are the first."""
    scripts = PackageScripts(folder, manifest)
    for name in scripts.for_tests():
        build = ""
        for step in scripts.steps(name):
            if use := _use_in(step):
                yield use._replace(build=build)
            elif _builds(step):
                build = name


def _builds(step: ScriptStep) -> bool:
    if step.words[:1] == ("tsc",) and step.script in ("test", "pretest"):
        return "--noEmit" not in step.words
    return bool(_BUILDS.search(" ".join([step.script, *step.words[:2]])))


def _use_in(step: ScriptStep) -> HarnessUse | None:
    """None too if only a shell could tell what its words are, or if they would run more than the runner."""
    loader, words = _loader_and_rest(step.words)
    harness, start, rest = _harness_started_by(words)
    if harness is None:
        return None
    if rest and rest[0] in harness.verbs:
        rest = rest[1:]
    elif (harness.verbs and "" not in harness.verbs) or rest[:1] in (["bench"], ["typecheck"], ["related"]):
        return None
    arguments = harness.arguments(rest)
    for_node = arguments.options if harness is NODE else start[1:-1]
    evaluates = any(re.match(r"-[ep]+$|--eval|--print", each) for each in for_node)
    if evaluates or not _are_only_options(loader[1:], _OF_LOADERS) or not _are_only_options(start[1:-1], _OF_NODE):
        return None
    kept = [*start, *loader, *arguments.options, *(value for _, value in step.variables)]
    if any(re.search(r"\$[\w{(]|\$$|`", each) for each in kept):
        return None
    return HarnessUse(harness, _unattended(step), tuple(start), arguments, tuple(loader))


def _loader_and_rest(words: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """A program that measures coverage is in neither."""
    if not words or words[0] not in (*_MEASURERS, *_LOADERS):
        return (), words
    own = list(takewhile(lambda each: each not in _BY_PROGRAM, words))
    return own if words[0] in _LOADERS else (), words[len(own) :]


def _harness_started_by(words: Sequence[str]) -> tuple[ScriptHarness | None, Sequence[str], Sequence[str]]:
    """With the words that start it, and those that it is given. Node may be handed another runner's file."""
    if not words:
        return None, (), ()
    program, rest = os.path.basename(words[0]), words[1:]
    harness = _BY_PROGRAM.get(program)
    if harness is not NODE or "--test" in rest:
        return harness, [program], rest
    for at, word in enumerate(rest):
        if "node_modules/" in word:
            package = word.rpartition("node_modules/")[2].removeprefix(".bin/").partition("/")[0]
            return _BY_PROGRAM.get(package), [program, *without_waiting(rest[:at]), word], rest[at + 1 :]
    return None, (), ()


def _unattended(step: ScriptStep) -> ScriptStep:
    """Without the variables' demands for a debugger."""
    variables = []
    for name, value in step.variables:
        if name == "NODE_OPTIONS":
            variables.append((name, " ".join(without_waiting(value.split(" ")))))
        elif name != "PWDEBUG":
            variables.append((name, value))
    return step._replace(variables=tuple(variables))


def _are_only_options(words: Sequence[str], with_values: Sequence[str]) -> bool:
    """Any other word before the runner would be the program that is run."""
    return all(word.startswith("-") or word == "run" or last in with_values for last, word in pairwise(["", *words]))


def use_for(path: str, uses: Sequence[HarnessUse]) -> HarnessUse | None:
    """The one whose name the file's path bears, as `test:e2e` for `app.e2e-spec.ts`, or else the first that fits."""

    def is_named_for_it(use: HarnessUse) -> bool:
        own = _words(use.step.script) - _COMMON_WORDS
        folders, _, name = relative(path, use.step.folder).rpartition("/")
        return bool(own) and own <= _words(f"{folders} {name.partition('.')[2]}")

    fit = [each for each in uses if _takes_in(each, relative(path, each.step.folder))]
    return max(fit, key=is_named_for_it, default=None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z\d]+", text.lower()))


def _takes_in(use: HarnessUse, name: str) -> bool:
    def matches(pattern: str) -> bool:
        pattern = pattern.removeprefix("./").rstrip("/")
        if pattern in ("", ".") or name.startswith(f"{pattern}/") or (use.harness.filters and pattern in name):
            return True
        flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
        return pattern.count("{") < 4 and glob.globmatch(name, [pattern, f"{pattern}.*"], flags=flags, limit=0)

    patterns, ignored = use.arguments.patterns, use.arguments.ignored
    if name.startswith("../") or any(map(matches, filter(None, ignored))):
        return False
    return not patterns or any(map(matches, patterns))
