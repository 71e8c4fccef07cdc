import pytest

import covey
from covey.webui import create_app
from tests.webui import corpus


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return corpus.write(tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="session")
def index(files, tmp_path_factory):
    with covey.Index(tmp_path_factory.mktemp("index")) as index:
        index.update(files)
        yield index


@pytest.fixture(scope="session")
def client(index):
    return create_app(index).test_client()
