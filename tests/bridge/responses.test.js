import assert from 'node:assert/strict';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { closeConnection, Exchange } from '../../bridge/dsh/responses.js';
import { RESPONSE_BYTES, UNPACKED_RESPONSE_BYTES } from '../../lib/contract.js';

const TEXT = '{"message":"余额不足"}';

function received(status, headers, ...chunks) {
  const exchange = new Exchange({}, () => {});
  exchange.begin({ method: 'POST' });
  exchange.takeHead(status, headers);
  for (const chunk of chunks) exchange.takeBody(Buffer.from(chunk));
  return exchange.response;
}

test('only the headers that bear on a judgement are passed on', () => {
  const given = ['Retry-After', '5', 'Set-Cookie', 'secret', 'X-RateLimit-Reset', '9'].map((text) => Buffer.from(text));
  assert.deepEqual(received(429, given).headers, { 'retry-after': '5', 'x-ratelimit-reset': '9' });
});

test('a compressed body is unpacked, even without its end', () => {
  const bodies = [
    ['gzip', zlib.gzipSync(TEXT).subarray(0, -8)],
    ['X-Gzip', zlib.gzipSync(TEXT)],
    ['deflate', zlib.deflateSync(TEXT)],
    ['deflate', zlib.deflateRawSync(TEXT)],
    ['br', zlib.brotliCompressSync(TEXT)],
    ['gzip, br', zlib.brotliCompressSync(zlib.gzipSync(TEXT))],
  ];
  for (const [name, body] of bodies) {
    assert.equal(received(402, { 'content-encoding': name }, body.subarray(0, 5), body.subarray(5)).body, TEXT, name);
  }
});

test('a body that cannot be unpacked, or unpacks to too much, reads as empty', () => {
  const huge = zlib.gzipSync(Buffer.alloc(UNPACKED_RESPONSE_BYTES + 1));
  assert.equal(received(500, { 'content-encoding': 'gzip' }, huge).body, '');
  assert.equal(received(500, { 'content-encoding': 'gzip' }, TEXT).body, '');
  assert.equal(received(500, { 'content-encoding': 'other' }, TEXT).body, '');
});

test('a body is read in its charset', () => {
  assert.equal(received(402, { 'content-type': 'text/plain; charset=GBK' }, [0xc7, 0xb7, 0xb7, 0xd1]).body, '欠费');
  assert.equal(received(402, { 'content-type': 'text/plain; charset=none' }, TEXT).body, TEXT);
});

test('of a long refusal the start is kept, and of a long stream the end', () => {
  const chunks = ['start', ...Array(1000).fill('x'.repeat(1000)), 'end'];
  const [refusal, stream] = [500, 200].map((status) => received(status, {}, ...chunks).body);
  assert.deepEqual([refusal.slice(0, 5), refusal.length], ['start', RESPONSE_BYTES]);
  assert.deepEqual([stream.slice(-3), stream.length], ['end', RESPONSE_BYTES]);
});

test("a later request of the adapter's replaces the earlier one, and is the one to be closed", () => {
  const [request, aborted] = [{}, []];
  const exchange = new Exchange(request, () => {});
  assert.equal(closeConnection(request), false);
  exchange.begin({ method: 'POST', abort: () => aborted.push('upload') });
  exchange.takeHead(200, {});
  exchange.begin({ method: 'POST', abort: () => aborted.push('reply') });
  assert.deepEqual([exchange.response, closeConnection(request), aborted], [undefined, true, ['reply']]);
});
