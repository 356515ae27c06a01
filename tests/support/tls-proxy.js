// A site's proxy with the whole internet behind it: every tunnel ends at one HTTPS server, whose key and certificate are in
// PEM_FILE. It prints each tunnel's target and each request's path.
//
//   tls-proxy.js PORT PEM_FILE
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';

const [port, file] = process.argv.slice(2);
const pem = readFileSync(file);

const beyond = createSecureServer({ key: pem, cert: pem }, (request, response) => {
  console.log(`request ${request.url}`);
  response.end();
});

createServer()
  .on('connect', (request, socket) => {
    console.log(`tunnel ${request.url}`);
    socket.write('HTTP/1.1 200 Connected\r\n\r\n');
    beyond.emit('connection', socket);
  })
  .listen(Number(port), '127.0.0.1');
