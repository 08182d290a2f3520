"""The churn benchmark in small."""

import pytest

from benchmarks.churn import churn
from benchmarks.churn_projects import SAMPLES
from tests.support import servers


@pytest.mark.parametrize("command", SAMPLES)
async def test_a_warm_session_answers_as_a_new_process_does(command):
    servers.entry(servers.named_by(command))
    counts, differences = await churn(command, steps=12, seed=1)
    assert (differences, counts["warned"]) == ([], 0)
