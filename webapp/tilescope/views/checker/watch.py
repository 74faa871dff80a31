"""The page that runs a student's program in their own browser. The server only hands out the runtime."""

from functools import cache

from flask import Blueprint, Response, abort, make_response, render_template, request

from tilescope.host import IS_INSTALLED

routes = Blueprint("watch", __name__)
# The page's two frames inherit this policy, and narrow it so that they can ask no host for anything.
_POLICY = (
    "default-src 'self' data:; script-src 'self' 'unsafe-inline' 'unsafe-eval' data:; "
    "style-src 'self' 'unsafe-inline'; frame-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)


def _has_runtime() -> bool:
    if not IS_INSTALLED:
        return True  # This very app runs on it.
    from tilescope.runtime.fetching import is_fetched

    return is_fetched()


@cache
def _runtime_files() -> dict[str, bytes]:
    from tilescope.runtime.packing import runtime_files

    return runtime_files()


@routes.get("/watch")
def watch() -> Response:
    response = make_response(render_template("checker/watch.html", has_runtime=_has_runtime()))
    response.headers["Content-Security-Policy"] = _POLICY
    return response


@routes.get("/runtime/<name>")
def runtime(name: str) -> Response:
    if not (IS_INSTALLED and _has_runtime() and name in _runtime_files()):
        abort(404)
    response = Response(_runtime_files()[name], mimetype="application/gzip")
    response.add_etag()
    response.make_conditional(request)
    return response
