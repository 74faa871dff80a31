"""Pages that need no server."""

from flask import Blueprint

routes = Blueprint("travel", __name__)
