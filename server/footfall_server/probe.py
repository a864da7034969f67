"""A container's health check: `python -m footfall_server.probe` fails unless the server here is ready."""

import http.client
import os
import ssl
import sys

if __name__ == "__main__":
    port = int(os.environ.get("FOOTFALL_HTTP", ":9464").rpartition(":")[2])
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=4)
    if os.environ.get("FOOTFALL_TLS_CERT"):
        # The certificate names the service, not loopback, and nothing secret is sent.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=4, context=context)
    connection.request("GET", "/healthz")
    response = connection.getresponse()
    sys.exit(0 if response.status == 200 else response.read().decode())
