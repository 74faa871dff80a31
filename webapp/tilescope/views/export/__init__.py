"""Downloads, and the page that works offline."""
