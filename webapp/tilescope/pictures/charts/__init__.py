"""Draws SVG charts for a page or a file. Their looks come from static/css/pictures.css, by class."""
