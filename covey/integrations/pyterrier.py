"""covey as a PyTerrier transformer."""

from typing import Any

import numpy as np

from covey.errors import needs_extra
from covey.integrations.step import LABEL, NUMBER, Step, hit
from covey.options import validated
from covey.records import as_text

with needs_extra("pyterrier", "The PyTerrier adapter"):
    import pandas as pd
    import pyterrier as pt


class CoveyTransformer(pt.Transformer):
    """Adds each result's cluster as two columns, clustering each query's results apart."""

    def __init__(
        self,
        diversify: bool = False,
        top_n: int | None = None,
        options: dict[str, Any] | None = None,
        text_field: str = "text",
    ) -> None:
        self.diversify = diversify
        self.top_n = top_n
        self.options = options or {}
        self.text_field = text_field
        self._step()  # a bad setting fails here, not in the middle of an experiment

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        if len(inp.columns):
            pt.validate.result_frame(inp, extra_columns=[self.text_field])
        if inp.empty:
            return inp.assign(**{NUMBER: pd.Series(dtype=int), LABEL: pd.Series(dtype=str)})
        queries = inp.groupby("qid", sort=False, dropna=False, observed=True)
        return pd.concat([self._one_query(results) for _, results in queries], ignore_index=True)

    def _one_query(self, results: pd.DataFrame) -> pd.DataFrame:
        if "score" in results:  # PyTerrier ranks by score, and the rows may be in any order
            results = results.sort_values("score", ascending=False, kind="stable")
        rows = results.to_dict("records")
        hits = [hit(row[self.text_field], row, row.get("doc_vec")) for row in rows]
        placed = self._step().place(hits, as_text(rows[0].get("query")), rows[0].get("query_vec"))
        kept = results.iloc[[each.position for each in placed]].assign(
            **{name: [each.metadata[name] for each in placed] for name in (NUMBER, LABEL)}
        )
        if self.diversify:  # measures and later stages would undo an order that scores deny
            ranks = np.arange(len(kept))
            kept = kept.assign(rank=ranks + pt.model.FIRST_RANK, score=float(len(kept)) - ranks)
        return kept

    def _step(self) -> Step:
        # Made afresh, because a grid search sets attributes between runs.
        return validated(Step, {name: getattr(self, name) for name in Step.model_fields})

    def __repr__(self) -> str:
        return f"CoveyTransformer({', '.join(f'{k}={v!r}' for k, v in self._step())})"
