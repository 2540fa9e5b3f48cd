"""A small OpenID provider on loopback. Whoever comes is signed in as `person`."""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

KEY = RSAKey.generate_key(auto_kid=True)


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        address, issuer = urlsplit(self.path), self.server.issuer
        if address.path == "/userinfo":
            return self.answer(self.server.profile)
        if address.path == "/authorize":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            self.server.codes[code] = asked
            return self.answer(
                {"location": f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"}
            )
        endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
        described = {"issuer": issuer} | {name: f"{issuer}/{path}" for name, path in endpoints.items()}
        return self.answer(KeySet([KEY]).as_dict() if address.path == "/keys" else described | self.server.described)

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked, now = self.server.codes.pop(sent["code"]), int(time.time())
        assert create_s256_code_challenge(sent["code_verifier"]) == asked["code_challenge"]
        claims = {
            "iss": self.server.issuer,
            "aud": asked["client_id"],
            "nonce": asked["nonce"],
            "iat": now,
            "exp": now + 60,
        }
        token = jwt.encode({"alg": "RS256", "kid": KEY.kid}, claims | self.server.person, KEY)
        self.answer({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def answer(self, content):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@contextmanager
def providing():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer, server.codes = f"http://127.0.0.1:{server.server_port}", {}
        server.described, server.profile = {}, {}  # more metadata, and the answer of /userinfo
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
