"""What one would write without covey."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import silhouette_score
from whoosh import analysis, fields, index, qparser

from covey import Document


def textbook(results: Sequence[Document]) -> list[list[str]]:
    """TF-IDF, k-means for k from 2 to 15, the best silhouette, and three top terms a cluster."""
    tfidf = TfidfVectorizer(stop_words="english")
    vectors = tfidf.fit_transform([f"{each.title}. {each.text}" for each in results])
    scored = []
    for k in range(2, 16):
        model = KMeans(k, n_init=1, random_state=0).fit(vectors)
        scored.append((silhouette_score(vectors, model.labels_, metric="cosine"), k, model))
    centroids = max(scored)[2].cluster_centers_
    return list(tfidf.get_feature_names_out()[centroids.argsort()[:, :-4:-1]].tolist())


def whoosh_index(documents: Iterable[Document], folder: Path) -> Any:
    prose = {"analyzer": analysis.StemmingAnalyzer(), "stored": True}
    schema = fields.Schema(
        id=fields.ID(stored=True), title=fields.TEXT(**prose), text=fields.TEXT(**prose)
    )
    folder.mkdir()
    made = index.create_in(folder, schema)
    with made.writer() as writer:
        for document in documents:
            writer.add_document(id=document.id, title=document.title, text=document.text)
    return made


def whoosh_search(searcher: Any, query: str) -> list[str]:
    """The highlights of the top 100 hits, with no clustering."""
    parser = qparser.MultifieldParser(["title", "text"], searcher.schema, group=qparser.OrGroup)
    return [hit.highlights("text") for hit in searcher.search(parser.parse(query), limit=100)]
