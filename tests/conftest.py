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


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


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
