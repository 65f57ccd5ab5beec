"""HTTP errors: the status and JSON body for a request that is refused."""

from typing import Any

from hoyle import HoyleError, IllegalMove, PlayFault, Problem, RulesError


class Refusal(HoyleError):
    """`code` is a word for a program, and `message` a sentence for a person."""

    def __init__(
        self, status: int, code: str, message: str, details: dict[str, Any] | None = None
    ) -> None:
        super().__init__(status, code, message, details)
        self.status = status
        self.body = {"error": code, "message": message, **(details or {})}

    def __str__(self) -> str:
        return str(self.body["message"])


def busy() -> Refusal:
    return Refusal(503, "busy", "The server is busy. Try again in a moment.")


def no_table() -> Refusal:
    message = "This link leads to no table. It is cut short, or the table has been deleted."
    return Refusal(404, "no_table", message)


def refusal_for(error: HoyleError) -> Refusal:
    match error:
        case Refusal():
            return error
        case IllegalMove():
            details = {key: getattr(error, key) for key in ("rule", "where", "key", "values")}
            return Refusal(422, "illegal_move", error.message, details)
        case PlayFault():
            # A fault's own message can name a hidden card.
            place = error.problems[0].span
            return Refusal(422, "fault", f"A rule went wrong at {place}. Nothing has changed.")
        case RulesError():
            problems = [_problem(problem) for problem in error.problems]
            return Refusal(422, "rules", "The rules have mistakes.", {"problems": problems})
    return Refusal(400, "bad_request", str(error))


def _problem(problem: Problem) -> dict[str, Any]:
    return {
        "file": problem.file,
        "line": problem.line,
        "column": problem.column,
        "message": problem.message,
        "hint": problem.hint,
        "text": str(problem),
    }
