"""The data behind the picture of a whole search."""

from flask import Blueprint

routes = Blueprint("picture", __name__)
