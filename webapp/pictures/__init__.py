"""SVG drawings. Their looks come from static/css/pictures.css, by class."""
