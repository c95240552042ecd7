"""The web server: on loopback alone, for whoever has its address, and for no other site."""

import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar
from urllib.parse import urljoin

import msgspec
from flask import Blueprint, Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from waitress.server import create_server

from grader.classroom.handed_in import load_handed_in
from grader.classroom.marking import screens
from grader.classroom.marking.desk import Desk
from grader.classroom.marking.saving import AdjustmentForm, ItemForm, MarkForm, save_adjustment, save_item
from grader.classroom.marking.updating import update
from grader.errors import GraderError, UsageError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642  # tried first, so that a tab can find a server that was started again
LARGEST_REQUEST = 10_000_000
HEADERS = {
    # Styles are inline in the frame that all pages share, and in the prompts' formulas.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}

Form = TypeVar("Form")
View = Callable[..., ResponseReturnValue]


class MarkingServer:
    def __init__(self, desk: Desk, port: int | None) -> None:
        listener = _listen(port)
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{port}/{token}/"
        self._waitress = create_server(
            make_app(desk, token, port), sockets=[listener], max_request_body_size=LARGEST_REQUEST, threads=8
        )

    def run(self) -> None:
        """Until Ctrl+C."""
        self._waitress.run()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError:
        raise UsageError(f"port {port} is in use, or not allowed. Give another with --port.") from None


def make_app(desk: Desk, token: str, port: int) -> Flask:
    """Every address starts with the token. A cookie would also be sent to each other server on this machine."""
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.register_blueprint(_routes(desk), url_prefix=f"/{token}")
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    @app.before_request
    def guard() -> ResponseReturnValue | None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        only_reads = request.method in ("GET", "HEAD")
        if host not in hosts or not (origin == f"http://{host}" or (origin is None and only_reads)):
            return _text("This request came from another site.", 403)
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            return _text("Open the whole address that `grader mark` printed. It changes at each start.", 403)
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    for error in (UsageError, msgspec.DecodeError):
        app.register_error_handler(error, lambda error: _text(str(error), 400))
    for failure in (GraderError, OSError):
        app.register_error_handler(failure, lambda error: _text(f"The grader could not finish: {error}", 500))
    return app


def _routes(desk: Desk) -> Blueprint:
    routes, one_at_a_time = Blueprint("marking", __name__), threading.Lock()

    def route(rule: str, method: str = "GET") -> Callable[[View], Any]:
        def register(view: View) -> Any:
            @wraps(view)
            def with_fresh_desk() -> ResponseReturnValue:
                with one_at_a_time:
                    desk.refresh()
                    return view()

            return routes.route(rule, methods=[method])(with_fresh_desk)

        return register

    def asked_student() -> str:
        return desk.by_alias.get(request.args.get("student", "")) or abort(404)

    @route("/")
    def questions() -> ResponseReturnValue:
        return screens.questions_screen(desk)

    @route("/answer")
    def answer() -> ResponseReturnValue:
        query = request.args
        question = desk.questions.get(query.get("question", ""))
        if question is None:
            return _see("./")
        pile, alias = query.get("pile", ""), query.get("student", "")
        names = "Show-Names" in request.headers
        screen = screens.answer_screen(desk, question, pile, alias, "alone" in query, names)
        return screen or _see(screens.next_to_mark(desk, question, query.get("after", "")))

    @route("/students")
    def students() -> ResponseReturnValue:
        return screens.students_screen(desk)

    @route("/student")
    def student() -> ResponseReturnValue:
        return screens.student_screen(desk, asked_student())

    @route("/file")
    def file() -> ResponseReturnValue:
        files = load_handed_in(desk.files(asked_student())).files
        if (data := files.get(request.args.get("path", ""))) is None:
            abort(404)
        return Response(data, mimetype="application/octet-stream", headers={"Content-Disposition": "attachment"})

    @route("/mark", "POST")
    def mark() -> ResponseReturnValue:
        return _json(screens.save(desk, _form(MarkForm)))

    @route("/item", "POST")
    def item() -> ResponseReturnValue:
        save_item(desk, _form(ItemForm))
        return {}

    @route("/adjustment", "POST")
    def adjustment() -> ResponseReturnValue:
        save_adjustment(desk, _form(AdjustmentForm))
        return {}

    @route("/update", "POST")
    def update_files() -> ResponseReturnValue:
        return _json(update(desk.folder))

    return routes


def _see(address: str) -> ResponseReturnValue:
    return redirect(urljoin(request.path, address))


def _form(record: type[Form]) -> Form:
    return msgspec.json.decode(request.get_data(), type=record)


def _json(record: object) -> Response:
    return Response(msgspec.json.encode(record), mimetype="application/json")


def _text(message: str, status: int) -> Response:
    return Response(message, status, mimetype="text/plain")
