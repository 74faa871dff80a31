"""Answers a request that has failed or must wait: as JSON, as a whole page, or as a part of one."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from tilescope.errors import BusyError, InputError, TooLargeError
from tilescope.jobs.service import StillRunningError
from tilescope.views.common.asking import wants_fragment

RETRY_SECONDS = "2"
_PLAIN_WORDS = {
    404: "There is no page at this address.",
    500: "Tilescope hit a fault of its own. The server's log has the details.",
}


def status_of(error: InputError) -> int:
    return 413 if isinstance(error, TooLargeError) else 400


def _is_api() -> bool:
    return request.path.startswith("/api/")


def _failure(status: int, message: str, field: str | None = None) -> Response:
    if _is_api():
        return make_response(jsonify({"error": message} | ({"field": field} if field else {})), status)
    template = "common/notice.html" if wants_fragment() else "common/failure.html"
    response = make_response(render_template(template, status=status, message=message), status)
    if wants_fragment():
        response.headers.update({"HX-Retarget": "#notice", "HX-Reswap": "innerHTML"})
    return response


def install(app: Flask) -> None:
    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> Response:
        return _failure(status_of(error), str(error), error.field)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        status = error.code or 500
        response = _failure(status, _PLAIN_WORDS.get(status) or error.description or error.name)
        response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
        return response

    @app.errorhandler(BusyError)
    def busy(error: BusyError) -> Response:
        response = _failure(503, f"{error} {'Ask again shortly.' if _is_api() else 'Trying again…'}")
        response.headers["Retry-After"] = RETRY_SECONDS
        if request.method == "GET" and not _is_api():
            response.headers["Refresh"] = RETRY_SECONDS
        return response

    @app.errorhandler(StillRunningError)
    def still_running(waiting: StillRunningError) -> Response:
        progress = waiting.progress
        if _is_api():
            fields = {
                name: getattr(progress, name) for name in ("activity", "done", "unit", "total", "bound")
            }
            return make_response(jsonify({"status": "running"} | fields | waiting.known), 202)
        # A refresh would lose what was posted, so the page sends that again itself.
        headers = {} if request.form else {"Refresh": "1"}
        return make_response(render_template("common/waiting.html", progress=progress), 202, headers)
