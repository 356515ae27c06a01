"""On a node: serves the image in /tmp/layout on 127.0.0.1:5000 as "tiny". Its blobs wait while /tmp/hold exists."""
import http.server
import json
import os
import time


class Registry(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        with open('/tmp/layout/index.json') as index:
            manifest = json.load(index)['manifests'][0]
        digest = manifest['digest']
        if self.path.startswith('/v2/tiny/blobs/'):
            digest = self.path.rpartition('/')[2]
            while os.path.exists('/tmp/hold'):
                time.sleep(0.1)
        elif self.path not in ('/v2/', '/v2/tiny/manifests/1'):
            self.send_error(404)
            return
        with open('/tmp/layout/blobs/' + digest.replace(':', '/'), 'rb') as blob:
            content = blob.read()
        self.send_response(200)
        self.send_header('Content-Type', manifest['mediaType'])
        self.send_header('Content-Length', len(content))
        self.end_headers()
        self.wfile.write(content)


server = http.server.ThreadingHTTPServer(('127.0.0.1', 5000), Registry)
if os.fork() == 0:
    server.serve_forever()
