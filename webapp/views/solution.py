"""A good solution at once, improved while the user waits."""

from flask import Blueprint

routes = Blueprint("solution", __name__)
