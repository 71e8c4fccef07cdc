import pytest

import covey


@pytest.fixture
def write(tmp_path):
    """Makes a file from text or bytes."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """The documents in a file of this content, which must have no faults."""
    return lambda name, content, **options: list(covey.read(write(name, content), **options))


@pytest.fixture
def attempt(write):
    """The documents and the problems in a file of this content."""

    def attempt(name, content, **options):
        problems = []
        found = list(covey.read(write(name, content), on_problem=problems.append, **options))
        return found, problems

    return attempt


@pytest.fixture
def refusal(attempt):
    """Why nothing could be read from a file of this content."""

    def refusal(name, content, **options):
        found, [problem] = attempt(name, content, **options)
        assert not found
        assert not problem.harmless
        return problem.reason

    return refusal
