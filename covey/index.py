"""An index that can be filled, kept up to date and searched."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from covey.encoders.models import Encoder, embed
from covey.errors import InputError, OptionError, StoreError
from covey.indexer import edits
from covey.indexer.encoder import encoder_name, is_model, is_object, made_vector
from covey.indexer.rejections import less_rejected
from covey.indexer.sources import Source, check, resolved
from covey.indexer.store import Info, Settings, Store
from covey.indexer.update import OnProgress, Update
from covey.indexer.whoosh_store import WhooshStore
from covey.indexer.writer import Summary, Writer
from covey.readers.problems import OnProblem
from covey.records import Fields, checked_fields
from covey.retrieval.retriever import Retriever, Samples
from covey.retrieval.whoosh_retriever import WhooshRetriever
from covey.search import Searcher


class Index(Searcher):
    """The index at `location`, which the first write makes unless `create` is false.

    `encoder` and `language` are recorded when it is made, and hold when it is opened without them.
    A model's vectors are stored with the documents. `fields` is the default of `add` and `update`,
    and other `options` are the defaults of every search.

    `location` is a folder, or an index on an OpenSearch server: "http://localhost:9200/name".
    One that covey did not make is only read, and `fields` names its fields, "vector" among them.
    """

    def __init__(
        self,
        location: Source,
        *,
        encoder: str | Encoder | None = None,
        language: str | None = None,
        create: bool = True,
        fields: Fields | None = None,
        **options: Any,
    ) -> None:
        self.location, self._store, retriever = _backend(location, fields)
        given: dict[str, Any] = {"encoder": encoder, "language": language}
        super().__init__(retriever, **options, **{k: v for k, v in given.items() if v is not None})
        self._encoder, self._language = encoder, language and language.lower()
        self._source_fields = fields
        if self._store.settings() is None and not create:
            raise StoreError(f"There is no index at {self.location}. Make one with `covey index`.")
        self._object_fits = not isinstance(encoder, str | None) and self._fits(encoder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.retriever) if isinstance(self.retriever, Samples) else 0

    def __bool__(self) -> bool:
        return True  # even when empty

    def __repr__(self) -> str:
        return f"<Index {self.location!r}>"

    @property
    def options(self) -> dict[str, Any]:
        settings = self._settings()
        recorded = {} if settings.language == "auto" else {"language": settings.language}
        if settings.encoder != Settings().encoder and not is_object(settings.encoder):
            recorded["encoder"] = settings.encoder
        return recorded | self._options

    def add(self, documents: Iterable[Any], *, fields: Fields | None = None) -> Summary:
        """Add Documents, strings, mappings or objects, replacing those with the same key.

        If `documents` raises, what it gave until then is still committed.
        """
        prepared = edits.prepared(documents, fields or self._source_fields)
        with self._writer() as writer:
            return less_rejected(edits.add(writer, prepared), self._store)

    def update(
        self,
        *sources: Source,
        fields: Fields | None = None,
        prune: bool = False,
        on_problem: OnProblem | None = None,
        on_progress: OnProgress | None = None,
    ) -> Summary:
        """Bring the index up to date with these files and folders.

        A source that is missing or yields nothing keeps its documents, unless `prune` is true.
        """
        check(sources, self._store.stamps())
        fields = fields or self._source_fields
        checked_fields(fields)  # refuses bad fields before anything is made
        with self._writer() as writer:
            summary = Update(writer, fields, prune, on_problem, on_progress).run(sources)
            return less_rejected(summary, self._store, on_problem)

    def delete(self, *ids: object, source: Source | None = None) -> int:
        """Take out the documents with these ids, and return how many there were.

        `source` says in which file or folder they are. Alone, it takes out all its documents.
        """
        if self._store.settings() is None:
            return 0
        with self._store.writing(self._settings()), Writer(self._store) as writer:
            if source is not None and not ids:
                return edits.remove_source(writer, source)
            return edits.remove_ids(writer, edits.as_ids(ids), source)

    def info(self) -> Info:
        return self._store.info()

    def close(self) -> None:
        self._store.close()

    @contextmanager
    def _writer(self) -> Iterator[Writer]:
        wanted = Settings(self._language or "auto", encoder_name(self._encoder or "static"))
        if is_model(wanted.encoder) and not is_object(wanted.encoder):
            embed([""], wanted.encoder)  # so that a mistyped name is not recorded for good
        with self._store.writing(wanted):
            made = self._settings()
            if self._language not in (None, made.language):
                raise _fixed("language", made.language)
            encoder = self.options.get("encoder")
            if (self._encoder or is_model(made.encoder)) and not self._made_the_vectors(encoder):
                raise _fixed("encoder", made.encoder)
            with Writer(self._store, encoder if is_model(made.encoder) else None) as writer:
                yield writer

    def _made_the_vectors(self, encoder: Any) -> bool:
        if encoder is None or isinstance(encoder, str):
            return encoder is not None and encoder_name(encoder) == self._settings().encoder
        return encoder is self._encoder and self._object_fits

    def _fits(self, encoder: Encoder) -> bool:
        """Whether an encoder object is the one that made the index."""
        hits = self.retriever.sample(1) if isinstance(self.retriever, Samples) else ()
        if hits:
            return made_vector(encoder, hits[0])
        return self._store.settings() is None or encoder_name(encoder) == self._settings().encoder

    def _settings(self) -> Settings:
        return self._store.settings() or Settings()


def _backend(location: Source, fields: Fields | None) -> tuple[str, Store, Retriever]:
    """The one place that chooses an engine: the location to show, its store and retriever."""
    if isinstance(location, str) and location.lower().startswith(("http://", "https://")):
        from covey.indexer.opensearch.store import OpenSearchStore
        from covey.retrieval.opensearch.retriever import retriever_of

        server = OpenSearchStore(location)
        return server.connection.address.url, server, retriever_of(server, fields)
    if not isinstance(location, str | os.PathLike) or not location or "://" in str(location):
        raise InputError("An index's location must be a folder's path or an http(s) address.")
    store = WhooshStore(Path(resolved(location)))
    return str(store.path), store, WhooshRetriever(store)


def _fixed(option: str, value: str) -> OptionError:
    way = "Pass that object as encoder" if is_object(value) else f"Leave {option} out"
    message = f"This index was made with {option} {value}. {way}, or index into a new place."
    return OptionError(message, option)
