"""Searching an OpenSearch index, whether covey made it or not."""
