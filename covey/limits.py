"""The limits on input, set well above real use. docs/reference.md lists them."""

from covey.errors import InputError, LimitError

QUERY_CHARS = 10_000
RESULTS = 1_000_000  # in one clustering
CLUSTERS = 1_000
PLAIN_RESULTS = 10_000  # the bare algorithms compare every pair, so they cannot sample

FILE_BYTES = 4 * 2**30
UNPACKED_BYTES = 16 * 2**30  # a gzipped file, streamed
UNPACKED_RATIO = 500  # text packs about 4 to 1, and only a decompression bomb comes near this
RATIO_FREE_BYTES = 16 * 2**20  # up to this size, any ratio is harmless
DOCUMENT_BYTES = 512 * 2**20  # whatever must be held whole: a JSON file, a line, an unzipped DOCX
JSON_DEPTH = 100
HTML_DEPTH = 5_000

# In one request to the server, which others share.
HTTP_BODY_BYTES = 32 * 2**20
HTTP_TOP = 1_000
HTTP_DOCUMENTS = 10_000
HTTP_COSTLY_DOCUMENTS = 1_000  # with plain or a model, which cannot work from a sample
HTTP_VECTOR_LENGTH = 8_192
HTTP_OPTIONS = {
    "k": 100,
    "min_k": 40,
    "max_k": 40,
    "restarts": 10,
    "max_iterations": 300,
    "dimensions": 256,
    "stop_words": 1_000,
    "banned": 1_000,
}
HTTP_GMM_OPTIONS = {"dimensions": 20, "max_iterations": 100}  # a mixture costs far more
HTTP_STEPS = 20  # into clusters, in one page's address


def check(amount: int, limit: int, what: str) -> None:
    """Refuse an amount past its limit. `what` is a plural, such as "characters in the query"."""
    if amount > limit:
        raise LimitError(f"Too many {what}: {amount:,}, and the limit is {limit:,}.")


def checked_query(query: object) -> str:
    if not isinstance(query, str):
        raise InputError(f"The query must be a string, not {type(query).__name__}.")
    check(len(query), QUERY_CHARS, "characters in the query")
    return query
