"""The store on a server. It reads any index, and writes only to one that it made."""

import itertools
import math
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from covey.documents import Key
from covey.indexer import terms
from covey.indexer.opensearch import bulk, layout
from covey.indexer.opensearch.connection import Connection, Json
from covey.indexer.opensearch.layout import DOCUMENTS, Meta, token
from covey.indexer.opensearch.lease import Lease
from covey.indexer.rejections import Rejection
from covey.indexer.store import Change, Info, Settings, Stamp, common_width, language_of
from covey.records import USUAL_NAMES

PAGE = 2_000  # records, buckets or terms in one request
FRESH_SECONDS = 1.0  # one search asks for the mapping several times


class Description(NamedTuple):
    mappings: list[Json]  # one for each index behind the name; none if there is no such index
    meta: Meta | None  # None unless covey made it


class OpenSearchStore:
    def __init__(self, url: str) -> None:
        self.connection = Connection(url)
        self._described: tuple[float, Description] | None = None
        self._lease: Lease | None = None
        self._rejections: dict[Key, Rejection] = {}

    def close(self) -> None:
        self._described = None
        self.connection.close()

    def describe(self, *, fresh: bool = False) -> Description:
        known = self._described
        if fresh or known is None or time.monotonic() - known[0] > FRESH_SECONDS:
            known = self._described = time.monotonic(), self._description()
        return known[1]

    def settings(self) -> Settings | None:
        mappings, meta = self.describe()
        return meta.settings if meta else Settings() if mappings else None

    def stamps(self) -> Mapping[str, Stamp]:
        return dict(map(layout.read_stamp, self._records(layout.STAMPS, ["stamp"])))

    def digests(self, sources: Collection[str | None]) -> dict[Key, int]:
        records = self._having("file", map(token, sources))
        return {layout.read_key(record): record["digest"] for record in records}

    def keys(self, ids: Collection[str]) -> list[Key]:
        records = self._having("field_values", (layout.value_token("id", id_) for id_ in ids))
        return [key for key in dict.fromkeys(map(layout.read_key, records)) if key[1] in ids]

    def info(self) -> Info:
        (mappings, meta), url = self.describe(fresh=True), self.connection.address.url
        settings = self.settings() or Settings()
        roots = {token(file): stamp.root or file for file, stamp in self.stamps().items()}
        sources: Counter[str | None] = Counter()
        for file, count in self._counts("file").items() if meta else ():
            sources[roots.get(file)] += count
        foreign = self.connection.count({"match_all": {}}) if mappings and not meta else 0
        return Info(
            location=url,
            documents=sources.total() + foreign,
            sources=dict(sources.most_common()),
            language=settings.language,
            languages=self._counts("language") if meta else {},
            encoder=settings.encoder,
            fields=tuple(sorted({*USUAL_NAMES, *meta.names})) if meta else (),
            format=meta.format if meta else 0,
        )

    @contextmanager
    def writing(self, settings: Settings) -> Iterator[None]:
        if not self.describe(fresh=True).mappings:
            self._create(settings)
        self._own_meta()
        lease = Lease(self.connection)
        with lease.held():
            self._lease, self._rejections = lease, {}
            self._refresh()  # a writer that was killed may have left changes that do not show yet
            try:
                yield
            finally:
                self._refresh()
            self._record(self._own_meta()._replace(languages=self._counts("language")))

    def commit(self, change: Change) -> int:
        if self._lease is None:
            raise RuntimeError("commit belongs inside writing")
        self._lease.renew()
        meta = self._own_meta()
        languages = {key: language_of(e.document, meta.language) for key, e in change.added.items()}
        self._record(_widened(meta, change, languages.values()))

        # Nothing here is atomic, so a file is known, but unsigned, while its documents change.
        unsigned = {
            file: Stamp(stamp.root if stamp else "") for file, stamp in change.stamps.items()
        }
        self._stamp(unsigned)
        records = (
            (token(key), layout.document_record(entry, languages[key]))
            for key, entry in change.added.items()
        )
        removals = ((token(key), None) for key in change.removed)
        outcomes = bulk.send(self.connection, itertools.chain(records, removals))
        replaced = sum(self._replaced(key, outcomes[token(key)]) for key in change.added)
        # A file that lost a document stays unsigned, so that the next run reports it again.
        incomplete = {file for file, _ in self._rejections}
        finished = change.stamps.items() - unsigned.items()
        self._stamp({file: stamp for file, stamp in finished if file not in incomplete})
        return replaced

    def rejections(self) -> list[Rejection]:
        return list(self._rejections.values())

    def _replaced(self, key: Key, outcome: bulk.Outcome) -> bool:
        """Whether a document was to replace another. One that was refused is noted."""
        if not outcome.refusal:
            return outcome.status == 200
        path, params = f"/_doc/{token(key)}", {"_source": "false"}
        existed = "status" not in self.connection.request("GET", path, None, params, expected=[404])
        self._rejections[key] = Rejection(key, outcome.refusal, existed)
        return existed

    def _stamp(self, stamps: Mapping[str, Stamp | None]) -> None:
        actions = ((token(f), s and layout.stamp_record(f, s)) for f, s in stamps.items())
        for outcome in bulk.send(self.connection, actions).values():
            if outcome.refusal:
                raise self.connection.error(f"The server takes no writes ({outcome.refusal}).")

    def _description(self) -> Description:
        reply = self.connection.request("GET", "/_mapping", patient=False, expected=[404])
        if reply.get("status") == 404 and str(reply["error"]).startswith("no such index"):
            return Description([], None)
        if not all(isinstance(index, dict) and "mappings" in index for index in reply.values()):
            raise self.connection.not_opensearch()
        mappings = [index["mappings"] for index in reply.values()]
        marks = [mark for each in mappings if (mark := each.get("_meta", {}).get("covey"))]
        if not marks:
            return Description(mappings, None)
        if len(mappings) > 1:
            raise self.connection.error("It names several indexes. Name one of covey's alone.")
        if (marks[0].get("format"), marks[0].get("analyser")) != (layout.FORMAT, terms.VERSION):
            raise self.connection.error(
                "It was made by another version of covey. Use that, or index into a new place."
            )
        return Description(mappings, Meta(**marks[0]))

    def _create(self, settings: Settings) -> None:
        body = {"mappings": layout.mapping(Meta(*settings))}
        reply = self.connection.request("PUT", "", body, expected=[400])
        if "error" in reply and not self.describe(fresh=True).mappings:  # else a race was lost
            raise self.connection.error(f"The index cannot be made: {reply['error']}.")

    def _own_meta(self) -> Meta:
        meta = self.describe(fresh=True).meta
        if meta is None:
            raise self.connection.error(
                "covey did not make this index, so it only reads it. Index under a new name."
            )
        return meta

    def _record(self, meta: Meta) -> None:
        if meta != self.describe().meta:
            self.connection.request("PUT", "/_mapping", layout.mapping(meta))
            self._described = None

    def _refresh(self) -> None:
        self.connection.request("POST", "/_refresh", patient=False)

    def _having(self, field: str, tokens: Iterable[str]) -> Iterator[Json]:
        """The keys and digests of the documents that have one of these tokens in a field."""
        wanted = list(tokens)
        for start in range(0, len(wanted), PAGE):
            query = {"terms": {field: wanted[start : start + PAGE]}}
            yield from self._records(query, ["key", "digest"])

    def _records(self, query: Json, fields: list[str]) -> Iterator[Json]:
        """Every match, by requests that can be repeated, which a scroll's cannot.

        Each page costs a pass over all that match, so they are first cut into small ranges.
        """
        count = self.connection.count(query) if self.describe().meta else 0
        for span in layout.token_ranges(math.ceil(1.2 * count / PAGE)):
            within = {"bool": {"filter": [query, {"range": {"order": span}}]}}
            body = {"query": within, "_source": fields, "size": PAGE, "sort": ["order"]}
            while hits := self.connection.search(body)["hits"]["hits"]:
                yield from (hit["_source"] for hit in hits)
                if len(hits) < PAGE:
                    break
                body["search_after"] = hits[-1]["sort"]

    def _counts(self, field: str) -> dict[str, int]:
        """The number of documents with each value of a field, commonest first."""
        pages: Json = {"size": PAGE, "sources": [{field: {"terms": {"field": field}}}]}
        body = {"size": 0, "query": DOCUMENTS, "aggs": {"values": {"composite": pages}}}
        counts: Counter[str] = Counter()
        while True:
            page = self.connection.search(body)["aggregations"]["values"]
            counts.update({each["key"][field]: each["doc_count"] for each in page["buckets"]})
            if len(page["buckets"]) < PAGE:
                return dict(counts.most_common())
            pages["after"] = page["after_key"]


def _widened(meta: Meta, change: Change, languages: Iterable[str]) -> Meta:
    """With the fields and languages of a change, which searches must know before its documents."""
    entries = change.added.values()
    widths = {len(e.vector) for e in entries if e.vector is not None}
    if meta.width is not None:
        widths.add(meta.width)
    names = {name for entry in entries for name, _ in terms.field_values(entry.document)}
    return meta._replace(
        languages={**Counter(languages), **meta.languages},
        names=sorted(names.union(meta.names)),
        width=common_width(widths),
    )
