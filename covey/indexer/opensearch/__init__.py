"""An index kept on an OpenSearch server."""
