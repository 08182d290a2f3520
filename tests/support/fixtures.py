import pytest

from tests.support.fake import Fake
from tests.support.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve() / "project")


@pytest.fixture
async def fake(project):
    """A fake server, and two files for it. The test fails if one of its processes is left running."""
    project.write({"a.fake": "alpha beta\ngamma alpha\n", "b.fake": "beta\n  alpha\n"})
    async with Fake() as server:
        yield server
