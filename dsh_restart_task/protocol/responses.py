"""How much of a failed request's response the bridge holds for the worker. None of it is stored."""

#: Of a refusal the first bytes are held, and of a stream the last, where its error event is.
RESPONSE_BYTES = 65_536
#: A compressed body that unpacks to more than this is not read.
UNPACKED_RESPONSE_BYTES = 1 << 20
#: The headers that can bear on a judgement. Cookies and the like never leave DSH's process.
RESPONSE_HEADERS = "retry-after|rate-?limit|^date$|error-?type"
