import os

import pytest

from covey.errors import UnreadableError
from covey.readers.folders import walk


def walked(root, **options):
    problems = []
    found = [str(p.relative_to(root)) for p in walk(root, on_problem=problems.append, **options)]
    return found, problems


def test_hidden_files_indexes_and_excluded_folders_are_passed_over(write, tmp_path):
    wanted = ["README", "a/z.md", "b.TXT", "c.jsonl.gz"]
    others = [".a.txt", ".git/a.txt", "~$a.docx", "index/covey.json", "index/a.txt", "out/a.txt"]
    for name in reversed(wanted + others):
        write(name, "hi")
    assert walked(tmp_path, exclude=[tmp_path / "out"]) == (wanted, [])


def test_all_else_that_is_left_out_is_reported_as_harmless(write, tmp_path):
    root = write("notes/a.txt", "hi").parent
    write("notes/photo.jpg", b"\xff\xd8")
    write("notes/program", b"\x7fELF\0")
    os.mkfifo(root / "pipe.txt")
    (root / "outside.txt").symlink_to(write("notes-private/secret.txt", "hush"))
    (root / "up").symlink_to(tmp_path)
    (root / "loop.txt").symlink_to(root / "loop.txt")
    (root / "twin.txt").symlink_to(root / "a.txt")
    (root / "self").symlink_to(root)
    found, problems = walked(root)
    assert found == ["a.txt"]
    assert all(problem.harmless for problem in problems)
    assert [problem.source for problem in problems] == [
        str(root / name)
        for name in ("loop.txt", "outside.txt", "photo.jpg", "pipe.txt", "program", "up")
    ]


def test_a_named_file_is_always_tried(write):
    path = write(".hidden.xyz", "hi")
    assert list(walk(path, on_problem=print)) == [path]


def test_a_named_index_is_reported(write):
    found, [problem] = walked(write("index/covey.json", "{}").parent)
    assert (found, problem.harmless) == ([], False)


@pytest.mark.parametrize("path", ["no/such/folder", ""])
def test_a_missing_path_is_an_error(path):
    with pytest.raises(UnreadableError, match="No such file"):
        list(walk(path, on_problem=print))
