from concurrent.futures import ThreadPoolExecutor

import anyio


def run_async(function, *arguments):
    """In a thread of its own, because Playwright keeps an event loop running in the tests' thread."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(anyio.run, function, *arguments).result()
