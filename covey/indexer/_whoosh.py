"""All that covey takes from Whoosh, imported without the warnings of its old syntax."""

import warnings

with warnings.catch_warnings():
    warnings.simplefilter("ignore", SyntaxWarning)
    warnings.simplefilter("ignore", DeprecationWarning)  # the same faults, before Python 3.12
    from whoosh.codec.whoosh3 import (
        STORED_COLUMN,
        WHOOSH3_HEADER_MAGIC,
        W3Codec,
        W3Segment,
    )
    from whoosh.fields import STORED, TEXT, Schema
    from whoosh.filedb.compound import CompoundStorage, SubFile
    from whoosh.filedb.filestore import FileStorage, RamStorage
    from whoosh.filedb.filetables import OrderedHashReader, OrderedHashWriter
    from whoosh.filedb.structfile import StructFile
    from whoosh.index import TOC, clean_files
    from whoosh.lang.stopwords import stoplists
    from whoosh.util.filelock import FileLock
    from whoosh.util.numeric import byte_to_length

__all__ = [
    "STORED",
    "STORED_COLUMN",
    "TEXT",
    "TOC",
    "WHOOSH3_HEADER_MAGIC",
    "CompoundStorage",
    "FileLock",
    "FileStorage",
    "OrderedHashReader",
    "OrderedHashWriter",
    "RamStorage",
    "Schema",
    "StructFile",
    "SubFile",
    "W3Codec",
    "W3Segment",
    "byte_to_length",
    "clean_files",
    "stoplists",
]
