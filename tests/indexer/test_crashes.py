"""Real processes die, or run out of room, at every step of writing an index."""

import itertools
import multiprocessing
import os
import shutil
import signal
import sys

import pytest

from covey import Index
from covey.errors import StoreError
from covey.indexer import writer
from tests.indexing import texts, write_jsonl

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

OLD = {f"old {i}": i for i in range(4)}
NEW = {f"new {i}": i for i in range(2, 8)}


def fill(source, rows):
    write_jsonl(source, [{"id": id_, "text": text} for text, id_ in rows.items()])


def die(folder, source, step, signal_number):
    """Update an index, but signal this process at the step-th change to a file."""
    steps, sync = itertools.count(), os.fsync

    def count():
        if next(steps) == step:
            os.kill(os.getpid(), signal_number)

    def audit(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in ("os.rename", "os.remove")) and str(folder) in str(arguments[0]):
            count()

    os.fsync = lambda descriptor: (sync(descriptor), count())
    sys.addaudithook(audit)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    writer.BATCH_CHARS = 3 * writer.DOCUMENT_CHARS
    try:
        Index(folder).update(source)
    except KeyboardInterrupt:
        sys.exit(130)


def run_out_of_room(folder, source, size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    try:
        Index(folder).update(source)
    except StoreError as error:
        sys.exit(2 if "Cannot write" in str(error) else 1)


def exit_code(function, *arguments):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["covey.index", "pytest", "hypothesis"])
    process = context.Process(target=function, args=arguments)
    process.start()
    process.join()
    return process.exitcode


@pytest.fixture(params=["new index", "old index"])
def attempt(request, tmp_path):
    """Runs a doomed update, checks the index and a rerun, and gives its exit code and texts."""
    source, folder, template = tmp_path / "rows.jsonl", tmp_path / "index", tmp_path / "template"
    template.mkdir()
    if request.param == "old index":
        fill(source, OLD)
        Index(template).update(source)
    before = texts(Index(template))
    fill(source, NEW)

    def attempt(function, *arguments):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(template, folder)
        code, index = exit_code(function, folder, source, *arguments), Index(folder)
        left = texts(index)
        held = [(OLD | NEW)[text] for text in left]
        assert len(held) == len(set(held))
        assert left == sorted(NEW) or {OLD[text] for text in before} <= set(held)

        assert index.update(source).complete
        assert texts(index) == sorted(NEW)
        assert len(list(folder.glob("*.toc*"))) == 1
        return code, left

    return attempt


@pytest.mark.parametrize(("number", "stride"), [(signal.SIGKILL, 1), (signal.SIGINT, 3)])
def test_a_death_at_any_step_loses_no_commit(attempt, number, stride):
    committed = []
    for step in itertools.count(0, stride):
        code, left = attempt(die, step, number)
        if code == 0:
            break
        assert code in (-signal.SIGKILL, 130)
        committed.append(len(set(left) & set(NEW)))
    assert committed == sorted(committed)
    assert {0, 3} <= set(committed) <= {0, 3, 6}


@pytest.mark.parametrize("size", [0, 60, 1000, 4000])
def test_a_full_disk_loses_nothing(attempt, size):
    assert attempt(run_out_of_room, size)[0] == 2
