"""Keeping segments few and full, by adding the documents of old ones to a new batch."""

from collections.abc import Callable, Iterator, Mapping

from covey.indexer.segment import Batch, Record, Segment
from covey.indexer.store import Entry
from covey.indexer.writer import BATCH_CHARS, weight


def folded(
    batch: Batch,
    records: list[Record],
    segments: Mapping[str, Segment],
    write: Callable[[Batch], Record],
) -> list[Record]:
    """The segments after adding a batch. Half-deleted ones are rewritten, and small ones join it.

    A segment joins only a batch of about its own size, which keeps logarithmic both the number of
    small segments and the number of times that a document is written.
    """
    kept, size = [], sum(weight(entry.document) for entry, _ in batch)
    live = {record.segid: _live_weight(record, segments[record.segid]) for record in records}
    for record in sorted(records, key=lambda record: live[record.segid]):
        old, own = segments[record.segid], live[record.segid]
        sparse, fits = 2 * own <= old.rows["weight"].sum(), size + own <= BATCH_CHARS
        if sparse and own and batch and not fits:
            kept.append(write(batch))
            batch, size = [], 0
        if sparse or (fits and own <= 2 * size):
            batch, size = [*batch, *_survivors(record, old)], size + own
        else:
            kept.append(record)
    return [*kept, write(batch)] if batch else kept


def _live_weight(record: Record, segment: Segment) -> int:
    weights = segment.rows["weight"]
    return int(weights.sum() - weights[list(record.deleted_docs())].sum())


def _survivors(record: Record, segment: Segment) -> Iterator[tuple[Entry, str]]:
    for number, language in enumerate(segment.rows["language"].tolist()):
        if not record.is_deleted(number):
            yield segment.entry(number), language.decode()
