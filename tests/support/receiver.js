// A webhook's receiver on loopback. It adds each request to a file, as a line of JSON.
//
//   receiver.js ADDRESS PORT FILE
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const [address, port, file] = process.argv.slice(2);

createServer(async (request, response) => {
  appendFileSync(file, `${JSON.stringify({ path: request.url, headers: request.headers, body: await text(request) })}\n`);
  if (request.url === '/moved') response.writeHead(307, { Location: '/elsewhere' }).end();
  else if (request.url === '/long') response.end('x'.repeat(1 << 20));
  else if (request.url !== '/silent') response.end();
}).listen(Number(port), address);
