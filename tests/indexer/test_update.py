import gzip
import os
import shutil

import pytest

from covey import Index, read
from covey.errors import InputError
from covey.indexer import writer
from tests.indexing import records, texts, write_jsonl


@pytest.fixture
def notes(tmp_path):
    write_jsonl(tmp_path / "notes/sub/rows.jsonl", records(a="ant", b="bee"))
    (tmp_path / "notes/cow.txt").write_text("cow")
    return tmp_path / "notes"


@pytest.fixture
def index(tmp_path, notes):
    index = Index(tmp_path / "index")
    assert index.update(notes).added == 3
    return index


def test_a_rerun_reads_nothing_and_writes_nothing(index, notes, tmp_path):
    before = sorted((tmp_path / "index").iterdir())
    summary = index.update(notes)
    assert (summary.files_read, summary.files_unchanged, summary.complete) == (0, 2, True)
    assert sorted((tmp_path / "index").iterdir()) == before


def test_a_rerun_follows_every_kind_of_change(index, notes):
    write_jsonl(notes / "sub/rows.jsonl", records(a="ant", c="cat"))
    (notes / "cow.txt").rename(notes / "moved.txt")
    summary = index.update(notes)
    assert (summary.added, summary.unchanged, summary.removed) == (2, 1, 2)
    assert texts(index) == ["ant", "cat", "cow"]


def test_a_change_that_keeps_size_and_time_is_seen(index, notes):
    before = (notes / "cow.txt").stat()
    (notes / "cow.txt").write_text("sow")
    os.utime(notes / "cow.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert index.update(notes).replaced == 1


def test_other_fields_mean_reading_again(tmp_path):
    file = write_jsonl(tmp_path / "rows.jsonl", [{"id": 1, "text": "ant", "note": "bee"}])
    index = Index(tmp_path / "index")
    index.update(file)
    index.update(file, fields={"text": "note"})
    assert texts(index) == ["bee"]


def test_other_sources_stay(index, notes, tmp_path):
    index.update(write_jsonl(tmp_path / "notes2/rows.jsonl", records(a="ape")))
    index.update(write_jsonl(notes / ".hidden.jsonl", records(a="asp")))
    index.add(records(a="auk"))
    assert index.update(notes, prune=True).removed == 0
    assert len(index) == 6


@pytest.mark.parametrize("mount_point", [True, False])
def test_an_unmounted_source_loses_nothing_without_prune(index, notes, mount_point):
    shutil.rmtree(notes)
    if mount_point:
        notes.mkdir()
    [problem] = index.update(notes).problems
    assert "--prune" in problem.reason
    assert len(index) == 3
    assert index.update(notes, prune=True).complete
    assert len(index) == 0
    assert index.info().sources == {}


def test_an_unmounted_source_inside_another_loses_nothing(index, notes):
    index.update(write_jsonl(notes / "drive/rows.jsonl", records(d="dog")).parent)
    shutil.rmtree(notes / "drive")
    assert not index.update(notes).complete
    assert "dog" in texts(index)


def test_an_emptied_file_goes_with_its_folder_but_not_on_its_own(index, notes):
    (notes / "sub/rows.jsonl").write_text("")
    assert not index.update(notes / "sub/rows.jsonl").complete
    assert len(index) == 3
    assert index.update(notes).complete
    assert texts(index) == ["cow"]


def test_an_unreadable_file_keeps_its_documents(index, notes):
    rows = "".join(f'{{"id": {i}, "text": "row {i}"}}\n' for i in range(500))
    packed = gzip.compress(rows.encode())
    (notes / "big.jsonl.gz").write_bytes(packed)
    index.update(notes)
    (notes / "big.jsonl.gz").write_bytes(packed[: len(packed) // 2])
    (notes / "sub/rows.jsonl").write_text("no JSON here")
    summary = index.update(notes, prune=True)
    assert not summary.complete
    assert len(index) == 503


def test_a_bad_line_is_reported_by_every_run(index, notes):
    with (notes / "sub/rows.jsonl").open("a") as file:
        file.write("{broken\n")
    for _ in range(2):
        assert [problem.line for problem in index.update(notes).problems] == [3]


@pytest.mark.parametrize("batch", [1, 10**6])
def test_the_later_of_two_equal_ids_wins_and_is_counted(tmp_path, monkeypatch, batch):
    monkeypatch.setattr(writer, "BATCH_CHARS", batch)
    file = write_jsonl(tmp_path / "rows.jsonl", records(a="first") + records(a="last"))
    index = Index(tmp_path / "index")
    summary = index.update(file)
    assert (summary.added, summary.replaced) == (1, 1)
    file.touch()
    index.update(file)
    assert texts(index) == ["last"]


def test_a_rerun_goes_on_where_an_interrupted_one_stopped(tmp_path):
    file = write_jsonl(tmp_path / "rows.jsonl", [{"id": i, "text": "x"} for i in range(10)])
    index, steps = Index(tmp_path / "index"), []

    def interrupt(step):
        steps.append(step)
        if len(steps) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.update(file, on_progress=interrupt)
    summary = index.update(file)
    assert (summary.unchanged, summary.added, len(index)) == (4, 6, 10)


def test_an_index_inside_its_source_is_not_read(notes):
    index = Index(notes / "index")
    assert index.update(notes).problems == index.update(notes).problems == []
    assert len(index) == 3


def test_what_was_added_from_a_folder_is_updated_with_it(tmp_path, notes):
    index = Index(tmp_path / "index")
    index.add(read(notes))
    (notes / "cow.txt").unlink()
    index.update(notes)
    assert texts(index) == ["ant", "bee"]
    assert index.info().sources == {str(notes): 2}


@pytest.mark.parametrize("name", ["mistyped", ""])
def test_a_mistyped_source_makes_nothing(tmp_path, notes, name):
    with pytest.raises(InputError, match="No such file"):
        Index(tmp_path / "index").update(notes, name and tmp_path / name)
    assert not (tmp_path / "index").exists()


def test_a_source_without_documents_is_reported(index, tmp_path):
    (tmp_path / "empty").mkdir()
    assert not index.update(tmp_path / "empty").complete


def test_removing_a_source_or_an_id_lasts_until_it_is_indexed_again(index, notes):
    assert index.delete(source=notes / "cow.txt") == index.delete("a") == 1
    assert texts(index) == ["bee"]
    assert index.update(notes).added == 2


def test_an_id_in_several_sources_needs_its_source(index, notes):
    index.add(records(a="auk"))
    with pytest.raises(InputError, match=r"several sources: .*Python.*rows\.jsonl"):
        index.delete("b", "a")
    assert index.delete([], source=notes) == 0
    assert index.delete("a", source="") == index.delete("a", source=notes) == 1
    assert texts(index) == ["bee", "cow"]
    for source in ("", "elsewhere"):
        with pytest.raises(InputError, match="has no source"):
            index.delete(source=source)
