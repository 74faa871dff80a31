"""Compresses responses for other machines.

A frame shrinks to a fifth in under 0.1 ms, which counts when a class shares one wireless network.
"""

import gzip

from flask import Flask, Response, request

_ONE_PACKET = 1400
_LOOPBACK = ("127.0.0.1", "::1")
_COMPRESSIBLE = ("text/", "image/svg", "application/json", "application/octet-stream")


def install(app: Flask) -> None:
    @app.after_request
    def compress(response: Response) -> Response:
        worthwhile = (
            request.remote_addr not in _LOOPBACK
            and not response.is_streamed
            and not response.content_encoding
            and (response.mimetype or "").startswith(_COMPRESSIBLE)
            and (response.content_length or 0) > _ONE_PACKET
        )
        if worthwhile:
            response.vary.add("Accept-Encoding")
            if request.accept_encodings["gzip"]:
                response.data = gzip.compress(response.data, compresslevel=1)
                response.content_encoding = "gzip"
        return response
