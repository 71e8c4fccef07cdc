"""The browsing page and the JSON API, as a WSGI application."""

from covey.webui.app import create_app

__all__ = ["create_app"]
