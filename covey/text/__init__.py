"""Words, stems, stop words and languages: one analysis for the index and the clusters."""
