"""Run the named benchmarks, or all of them, and print their tables as Markdown."""

from argparse import ArgumentParser

from benchmarks import (
    affected_tests,
    churn,
    cold,
    copies,
    daemon,
    dead_code,
    every_use,
    first_answer,
    footprint,
    growth,
    growth_of_operations,
    hook,
    large,
    operations,
    renames,
    replay,
    reshaping,
    soak,
    sweeps,
    warm,
    ways,
    what_broke,
    workspace_size,
)
from benchmarks.cases import CASES, Case

ON_REAL_PROJECTS = {
    "first-answer": first_answer.run,
    "more-servers": first_answer.run_more,
    "operations": operations.run,
    "warm": warm.run,
    "cold": cold.run,
}
OTHERS = {
    "every-use": every_use.run,
    "what-broke": what_broke.run,
    "replay": replay.run,
    "hook": hook.run,
    "copies": copies.run,
    "rename": renames.run,
    "proof": renames.run_proofs,
    "reshaping": reshaping.run,
    "unused": dead_code.run,
    "tests": affected_tests.run,
    "ways": ways.run,
    "sweeps": sweeps.run,
    "large": large.run,
    "workspace-size": workspace_size.run,
    "growth": growth.run,
    "growth-of-operations": growth_of_operations.run,
    "footprint": footprint.run,
    "daemon": daemon.run,
    "soak": soak.run,
}
NAMES = [*ON_REAL_PROJECTS, *OTHERS, "churn"]

parser = ArgumentParser(prog="scripts/benchmark", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument("--case", action="append", choices=CASES, help="only this real project; may be repeated")
parser.add_argument("--runs", type=int, default=3, help="repetitions on the real projects (default: 3)")
parser.add_argument("--steps", type=int, default=1000, help="changes for each server in churn (default: 1000)")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there is no benchmark {', '.join(sorted(unknown))}; the names are {', '.join(NAMES)}")

for name in arguments.names or NAMES:
    print(f"\n## {name}", flush=True)
    if name == "churn":
        churn.run(arguments.steps)
    elif name in OTHERS:
        OTHERS[name]()
    else:
        ON_REAL_PROJECTS[name]([Case.load(case) for case in arguments.case or CASES], arguments.runs)
