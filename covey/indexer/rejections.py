"""Documents that a store would not take, which only a server can do."""

from typing import NamedTuple, Protocol, runtime_checkable

from covey.documents import Key
from covey.indexer.sources import NO_FILE
from covey.indexer.store import Store
from covey.indexer.writer import Summary
from covey.readers.problems import OnProblem, Problem


class Rejection(NamedTuple):
    key: Key
    reason: str
    replacing: bool  # an older version, which is still there


@runtime_checkable
class Rejects(Protocol):
    def rejections(self) -> list[Rejection]:
        """Those since `writing` began."""


def less_rejected(summary: Summary, store: Store, on_problem: OnProblem | None = None) -> Summary:
    """A write's summary, with each rejected document moved from its counts to its problems."""
    for (source, id_), reason, replacing in (
        store.rejections() if isinstance(store, Rejects) else ()
    ):
        summary.replaced -= replacing
        summary.added -= not replacing
        problem = Problem(source or NO_FILE, f"The server rejected document {id_!r}: {reason}.")
        summary.problems.append(problem)
        if on_problem:
            on_problem(problem)
    return summary
