"""Serves the page that grades a whole class at once."""

from hashlib import sha256
from typing import Any
from urllib.parse import quote

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tilescope import limits
from tilescope.course import grading
from tilescope.course.assignment import ASKS, Assignment, read_assignment
from tilescope.course.file_grading import Grade
from tilescope.course.gradebooks import GRADEBOOKS, gradebook
from tilescope.course.scoring import RULE
from tilescope.course.submissions import Submission
from tilescope.errors import InputError
from tilescope.export.tables import as_csv, for_excel
from tilescope.jobs.service import StillRunningError
from tilescope.searches.options.presets import with_preset
from tilescope.views.checker.check import check_link
from tilescope.views.common.asking import service, wants_fragment
from tilescope.views.common.attachments import download
from tilescope.views.common.failures import status_of
from tilescope.views.course.exercise import settings_of, uploaded_roster

routes = Blueprint("grading", __name__)
_WAIT_SECONDS = 0.9
"""A request waits this long for the grades, since to ask again the page must send every file again."""


def _graded(values: dict[str, str], roster_text: str | None) -> tuple[Assignment, list[Grade]]:
    assignment = read_assignment(with_preset(values), roster_text)
    uploads = [
        Submission(file.filename, file.read()) for file in request.files.getlist("files") if file.filename
    ]
    if not uploads:
        raise InputError("Choose the students' files, or a zip of them.", "files")
    key = assignment, *((upload.name, sha256(upload.data).digest()) for upload in uploads)
    return assignment, service().result(key, lambda: grading.grade_class(assignment, uploads), _WAIT_SECONDS)


def _csv(assignment: Assignment, grades: list[Grade], platform: str) -> str:
    """Write our own table, or the file that a teaching platform imports."""
    if platform:
        return as_csv(gradebook(platform, assignment.roster, grades, assignment.points))
    return as_csv(grading.grade_table(assignment, grades))


def _results(assignment: Assignment, grades: list[Grade]) -> dict[str, Any]:
    # Each file travels in its link, since the server keeps nothing.
    platforms = ["", *GRADEBOOKS] if assignment.roster else [""]
    files = {
        platform: "data:text/csv;charset=utf-8," + quote(for_excel(_csv(assignment, grades, platform)))
        for platform in platforms
    }
    return {
        "assignment": assignment,
        "grades": grading.doubtful_first(grades),
        "tally": grading.tally(grades),
        "files": files,
    }


@routes.route("/grade", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    values, status = request.values.to_dict(), 200
    shown: dict[str, Any] = {}
    # The worksheets' page posts its roster here, and only to open the form.
    if request.method == "POST" and "open" not in values:
        try:
            roster_text = uploaded_roster()
            assignment, grades = _graded(values, roster_text)
            if values.get("format") == "csv" or values.get("gradebook"):
                table = _csv(assignment, grades, values.get("gradebook", ""))
                return download(table, "grades.csv", "text/csv")
            shown = _results(assignment, grades) | {"roster_text": roster_text}
        except InputError as error:
            shown, status = {"error": error}, status_of(error)
        except StillRunningError as waiting:
            shown, status = {"progress": waiting.progress}, 202
    stated = {
        "files": limits.CLASS_FILES.most,
        "unpacked": limits.CLASS_BYTES.most,
        "upload": limits.REQUEST_BODY.most,
    }
    template = "course/grade/results.html" if wants_fragment() else "course/grade/page.html"
    return render_template(
        template,
        values=values,
        most=stated,
        check_link=check_link,
        settings_of=settings_of,
        RULE=RULE,
        ASKS=ASKS,
        **shown,
    ), status
