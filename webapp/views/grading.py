"""Grading a class at once."""

from flask import Blueprint

routes = Blueprint("grading", __name__)
