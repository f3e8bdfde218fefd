"""HTTP to the servers that tests start, whatever proxy the environment names."""

import urllib.request

direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url):
    """None unless the answer is a success."""
    try:
        with direct.open(url, timeout=5) as answer:
            return answer.read().decode()
    except OSError:
        return None
