"""One failure of each class."""

from dsh_restart_task.failures import Failure

OUTAGE = Failure(code="SERVER", message="Service Unavailable", status=503, at=0)
THROTTLE = Failure(code="RATE_LIMIT", message="Too Many Requests", status=429, at=0)
GLITCH = Failure(code="STREAM_CLOSED", message="stream ended", after_output=True, at=0)
BAD_KEY = Failure(code="AUTH", message="Invalid API key", status=401, at=0)


def limit(seconds, at=0):
    return Failure(code="RATE_LIMIT", message="Too Many Requests", status=429, retry_after_s=seconds, at=at)
