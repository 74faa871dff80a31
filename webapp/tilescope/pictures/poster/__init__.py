"""Draws a tree at one step for a slide or a page, as the canvas draws it for the screen."""
