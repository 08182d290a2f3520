"""The test runners of JavaScript, each as its own manual describes it."""

import glob
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

_NEVER_KEPT = re.compile(
    r"--(watch.*|ui|open|debug|inspect.*|(experimental-test-|test-|collect-?)?[cC]overage.*|pass-?[wW]ith.*|"
    r"(only-?)?[cC]hanged.*|only-?[fF]ailures|last-?[cC]ommit|shard|test-shard|test-only|f?grep(-invert)?|invert|match|"
    r"test-?[nN]ame-?[pP]attern|test-skip-pattern|runTestsByPath|list-?[tT]ests|list|update.*|dry-run|run|test)"
)
"""They wait, write into the project, pick tests by another rule, or fail when only some tests run."""
_SWITCHES = re.compile(
    r"--(no-.*|allow-.*|experimental-(?!loader|specifier).*|enable-.*|expose-gc|harmony.*|trace-.*|verbose|silent|ci|"
    r"colou?rs?|runInBand|forceExit|detectOpenHandles|logHeapUsage|recursive|exit|check-leaks|full-trace|parallel|"
    r"sort|serial|tap|fail-fast|globals|dom|typecheck|headed|watch(All)?|coverage|passWithNoTests|runTestsByPath|"
    r"run|test|test-only|test-force-exit|ui|invert|update(Snapshot)?|onlyChanged|inspect(-brk)?|doc|unstable.*)"
)
"""Options with no value. Any other is taken to have one, so that a mistake runs more tests, not fewer."""
_SELECTING = re.compile(r"--(spec|test-?[pP]ath-?[pP]atterns?|include)")
_IGNORING = re.compile(r"--(.*[iI]gnore.*|exclude|.*From|test-?[mMrR].*|coverage\..*|watch-.*)")


class ScriptArguments(NamedTuple):
    options: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    """By which the script picks its files."""
    ignored: tuple[str, ...] = ()


class ScriptHarness(NamedTuple):
    program: str
    words: tuple[str, ...] = ()
    """Those that make it run some files once."""
    modules: tuple[str, ...] = ()
    """A test file that imports one of these is its own. The first is the package that brings the program."""
    settings: tuple[str, ...] = ()
    """Patterns for the names of its files of settings."""
    has_globals: bool = False
    """Whether its tests need import nothing."""
    verbs: tuple[str, ...] = ()
    """One of these follows the program in a script. An empty one means that none need."""
    switches: str = ""
    dropped: str = ""
    """The letters of its short options that have no value, and of those that are never kept."""
    pick: Callable[[str], str] = str
    """How it is given a file's name."""
    filters: bool = False
    """Whether it runs only those of the given files that its settings take in."""
    overrides: Mapping[str, str] = {}
    """For a word in its settings, the option that undoes it."""

    def arguments(self, words: Sequence[str]) -> ScriptArguments:
        """Of a script's command, from after the verb."""
        options, patterns, ignored = list[str](), list[str](), list[str]()
        rest = [each for each in words if each != "--"]
        while rest:
            word = rest.pop(0)
            if not word.startswith("-"):
                patterns.append(word)
                continue
            name, has_value, value = word.partition("=")
            letter = name[1] if len(name) == 2 else "-"
            is_a_switch = bool(has_value or _SWITCHES.fullmatch(name) or letter in self.switches)
            own = [word, rest.pop(0)] if rest and _is_a_value(rest[0], name, is_a_switch) else [word]
            value = own[1] if len(own) > 1 else value
            if _SELECTING.fullmatch(name):
                patterns.append(value)
            elif not _NEVER_KEPT.fullmatch(name) and letter not in self.dropped:
                options += own
                ignored += [value] if name in ("--ignore", "--exclude", "--testPathIgnorePatterns") else []
        return ScriptArguments(tuple(options), tuple(patterns), tuple(ignored))


def without_waiting(words: Sequence[str]) -> list[str]:
    """Node's options, but for those that make it wait for a debugger or for a change."""
    return [each for each in words if not each.startswith(("--inspect", "--debug", "--watch"))]


def _is_a_value(word: str, option: str, is_a_switch: bool) -> bool:
    """Whether a word belongs to the option before it."""
    if is_a_switch or word.startswith("-"):
        return word in ("true", "false")
    names_files = "*" in word and ("/" in word or "." in word)
    return not names_files or bool(_IGNORING.fullmatch(option) or _SELECTING.fullmatch(option))


def _as_expression(name: str) -> str:
    """A dot matches itself too."""
    return re.sub(r"[\\^$*+?()[\]{}|]", r"\\\g<0>", name.removeprefix("./"))


def _as_glob(name: str) -> str:
    return re.sub(r"[{}()]", "?", glob.escape(name))


JEST = ScriptHarness(
    "jest",
    ("--runTestsByPath",),
    ("jest", "@jest/globals"),
    ("jest.config.*",),
    has_globals=True,
    switches="iouf",
    dropped="otuf",
    filters=True,
    overrides={"passWithNoTests": "--passWithNoTests=false", "coverageThreshold": "--coverage=false"},
)
VITEST = ScriptHarness(
    "vitest",
    ("run",),
    ("vitest",),
    ("vitest.config.*", "vitest.workspace.*", "vite.config.*"),
    has_globals=True,
    verbs=("run", "watch", "dev", ""),
    switches="wu",
    dropped="wtu",
    pick=lambda name: name.removeprefix("./").lstrip("-"),
    filters=True,
    overrides={"passWithNoTests": "--passWithNoTests=false", "thresholds": "--coverage.enabled=false"},
)
MOCHA = ScriptHarness("mocha", (), ("mocha",), (".mocharc.*",), has_globals=True, switches="bcCwipSA", dropped="wgfi")
NODE = ScriptHarness("node", ("--test",), ("node:test",))
PLAYWRIGHT = ScriptHarness(
    "playwright",
    ("test",),
    ("@playwright/test", "playwright/test"),
    ("playwright.config.*",),
    verbs=("test",),
    switches="xu",
    dropped="gu",
    pick=_as_expression,
    filters=True,
)
CYPRESS = ScriptHarness(
    "cypress", ("run", "--spec"), ("cypress",), ("cypress.config.*",), verbs=("run",), pick=_as_glob
)
DENO = ScriptHarness("deno", ("test",), verbs=("test",), switches="ARWNES")
BUN = ScriptHarness(
    "bun", ("test",), ("bun:test",), has_globals=True, verbs=("test",), dropped="tu", pick="./{}".format
)
_AROUND_JEST = JEST._replace(words=("test", "--watchAll=false", "--runTestsByPath"), settings=(), verbs=("test",))
HARNESSES = (
    VITEST,
    JEST,
    MOCHA,
    NODE,
    PLAYWRIGHT,
    CYPRESS,
    DENO,
    BUN,
    ScriptHarness("ava", (), ("ava",), ("ava.config.*",), switches="vstwu", dropped="wmu", filters=True),
    ScriptHarness("jasmine", (), ("jasmine",), ("spec/support/jasmine.*",), has_globals=True, pick=_as_glob),
    ScriptHarness("tape", (), ("tape",), pick=_as_glob),
    _AROUND_JEST._replace(program="react-scripts", modules=("react-scripts", *JEST.modules)),
    _AROUND_JEST._replace(program="craco", modules=("@craco/craco", *JEST.modules)),
    ScriptHarness(
        "ng",
        ("test", "--watch=false"),
        ("@angular/cli", "vitest"),
        has_globals=True,
        verbs=("test",),
        pick=lambda name: f"--include={_as_glob(name)}",
    ),
)
