"""The limits on input, set well above real use. docs/reference.md lists them."""

from covey.errors import LimitError

QUERY_CHARS = 10_000
RESULTS = 1_000_000  # in one clustering
CLUSTERS = 1_000
PLAIN_RESULTS = 10_000  # the bare algorithms compare every pair, so they cannot sample

FILE_BYTES = 4 * 2**30
UNPACKED_BYTES = 16 * 2**30  # a gzipped file, streamed
UNPACKED_RATIO = 500  # text packs about 4 to 1, and only a decompression bomb comes near this
RATIO_FREE_BYTES = 64 * 2**20  # up to this size, any ratio is harmless
DOCUMENT_BYTES = 512 * 2**20  # whatever must be held whole: a JSON file, a line, an unzipped DOCX
JSON_DEPTH = 100


def check(amount: int, limit: int, what: str) -> None:
    """Refuse an amount past its limit. `what` is a plural, such as "characters in the query"."""
    if amount > limit:
        raise LimitError(f"Too many {what}: {amount:,}, and the limit is {limit:,}.")
