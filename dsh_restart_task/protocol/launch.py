"""How the bridge starts the worker and keeps it alive. These apply while there is no worker to ask."""

#: `-m` imports from the working folder first: that is the bundle, and never the user's project.
WORKER_ARGUMENTS = ("-E", "-X", "utf8", "-m", "dsh_restart_task.worker")
#: A provider's key may go by any name, so the worker is given what it needs rather than spared what looks secret.
WORKER_VARIABLES = (
    "^(PATH|HOME|USER(NAME|PROFILE)?|(LOCAL)?APPDATA|SYSTEM(ROOT|DRIVE)|WINDIR|TE?MP|TMPDIR|TZ|LANG|LC_.*"
    "|(DY)?LD_LIBRARY_PATH|(PYENV|ASDF|XDG)_.*|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE"
    "|(HTTPS?|ALL|NO)_PROXY)$"
)

#: How long questions wait for a worker that is on its way.
START_WAIT_MS = 8_000
#: A script starts its worker only when it needs it, maybe on a busy machine, and nobody is there to press Continue.
SCRIPT_START_WAIT_MS = 60_000
BUILD_WAIT_MS = 60_000
GREETING_LIMIT_MS = 60_000
#: How long a worker may take to wind down once its input has closed.
EXIT_GRACE_MS = 1000

HEARTBEAT_MS = 500
#: Counted in beats and not in time, so that a stalled DSH or a sleeping laptop is not taken for a hung worker.
MISSED_BEATS = 6

#: The pause before each new worker while they keep failing. The last one repeats.
RESTART_DELAYS_MS = (0, 125, 250, 500, 1000, 2000, 4000, 8000, 16_000, 32_000, 64_000, 128_000, 300_000)
#: Downloading again is only worth it after a while, so a failed download skips the short pauses.
DOWNLOAD_DELAY_INDEX = RESTART_DELAYS_MS.index(32_000)
#: A worker that was well until something else killed it is no crash loop, however often that happens.
KILLED_DELAY_INDEX = RESTART_DELAYS_MS.index(250)
#: A worker that lives this long has not been part of a crash loop.
STABLE_MS = 10_000
