"""The process that posts for the webhook. It reads `[url, body]` pairs, and exits 1 if any was not accepted."""

import asyncio
import json
import sys

import aiohttp

TIMEOUT_S = 5


async def post_all(posts: list[tuple[str, object]]) -> bool:
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=TIMEOUT_S), trust_env=True) as http:

        async def post(url: str, body: object) -> bool:
            async with http.post(url, json=body, allow_redirects=False) as response:
                return response.status < 300

        results = await asyncio.gather(*(post(url, body) for url, body in posts), return_exceptions=True)
    return all(result is True for result in results)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(post_all(json.load(sys.stdin.buffer))) else 1)
