import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("covey", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("covey")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _unskipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _unskipped((yield))


def _unskipped(report):
    """CI installs every optional part, so a skip there hides a test."""
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Skipped under CI=true: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def model():
    """The name of a small, real sentence-transformers model."""
    pytest.importorskip("sentence_transformers", reason="needs the transformers extra")
    return "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def run(tmp_path):
    """Runs the `covey` command as a user would, in a scratch folder."""

    def run(*arguments, stdin=None):
        return subprocess.run(
            [sys.executable, "-m", "covey", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache"), "HF_HOME": _models()},
        )

    return run


def _models():
    """Where models are cached, which must not move with the scratch cache folder."""
    return os.environ.get("HF_HOME", os.path.expanduser("~/.cache/huggingface"))  # noqa: PTH111
