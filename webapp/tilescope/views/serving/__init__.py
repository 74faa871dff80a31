"""Guards every request on its way in, and compresses or streams the response on its way out."""
