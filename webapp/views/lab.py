"""The table of boards by methods that lab reports ask for."""

from flask import Blueprint

routes = Blueprint("lab", __name__)
