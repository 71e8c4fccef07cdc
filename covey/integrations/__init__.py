"""Adapters that put covey into other frameworks' pipelines, one file a framework."""
