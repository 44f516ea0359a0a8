import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { test } from 'node:test';
import { Sampler } from '../../bridge/recovery/sampler.js';
import { LOOP_SAMPLE_CHARS } from '../../lib/contract.js';

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('');
const novel = (count) => lines(count, (n) => `${hash('sha1', String(n), 'base64').replace(/\d/g, ' ')} `);

/** Each sample, with how much had been streamed by then. */
function stream(text) {
  const sampler = new Sampler();
  return text.match(/.{1,7}/gs).flatMap((delta, n) => {
    const sample = sampler.add(delta);
    return sample ? [{ sample, at: 7 * n + delta.length }] : [];
  });
}

const LOOPS = {
  'a sentence': 'I need to check the file again. '.repeat(400),
  'Chinese, numbered': lines(1200, (n) => `${n}. 检查文件。\n`),
  'a long passage': novel(100).toLowerCase().repeat(4),
};
for (const [name, loop] of Object.entries(LOOPS)) {
  test(`a loop of ${name} is shown before it is 10,000 characters long`, () => {
    const lead = novel(4000);
    const text = lead + loop;
    const { sample, at } = stream(text).findLast(({ at }) => at <= lead.length + 10_000);
    assert.ok(at > lead.length + 8400);
    assert.equal(sample, text.slice(at - LOOP_SAMPLE_CHARS, at));
  });
}

test('nothing is shown of a text that moves on, or of a short one', () => {
  assert.deepEqual(stream(novel(4000)), []);
  assert.deepEqual(stream('word '.repeat(500)), []);
});
