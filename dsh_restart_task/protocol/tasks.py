"""What the bridge needs in order to follow tasks without a worker, which a healthy script never starts."""

#: An approval or a question that has waited this long is worth a notification.
UNANSWERED_MS = 60_000
