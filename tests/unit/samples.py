"""One failure of each class."""

from dsh_restart_task.failures import STALL_CODE, Failure

OUTAGE = Failure(code="SERVER", message="Service Unavailable", status=503, at=0)
THROTTLE = Failure(code="RATE_LIMIT", message="Too Many Requests", status=429, at=0)
GLITCH = Failure(code="STREAM_CLOSED", message="stream ended", after_output=True, at=0)
BAD_KEY = Failure(code="AUTH", message="Invalid API key", status=401, at=0)
NO_BALANCE = Failure(code="QUOTA", message="Insufficient Balance", status=402, at=0)
NO_MODEL = Failure(code="HTTP_404", message="The model `x` does not exist", status=404, at=0)
MODERATED = Failure(code="INVALID_REQUEST", message="Content Exists Risk", status=400, at=0)
FAULTY = Failure(code="INVALID_REQUEST", message="Invalid `signature` in `thinking` block", status=400, at=0)
OVERFLOW = Failure(code="CONTEXT_WINDOW_EXCEEDED", message="too long", at=0)
STALL = Failure(code=STALL_CODE, message="The reply went silent.", at=0)


def limit(seconds, at=0):
    return Failure(code="RATE_LIMIT", message="Too Many Requests", status=429, retry_after_s=seconds, at=at)
