import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from symbolic_pcnn.cli.app import app
from symbolic_pcnn.prover import verify

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def pcnn():
    """Runs the command line in this process: `pcnn("factor", "1,0,1").stdout`."""

    def run(*arguments, **options):
        return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False, **options)

    return run


@pytest.fixture(scope="session")
def paper():
    """The run of the whole paper. Its tests share one worker, in the group "paper"."""
    return verify()
