import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';
import { withoutProject } from '../../bridge/worker/search-path.js';

const root = mkdtempSync(join(tmpdir(), 'search-path-'));
after(() => rmSync(root, { recursive: true }));
const at = (path) => join(root, path);
for (const folder of ['home/.git', 'home/repo/.git', 'home/repo/src', 'home/repo/.venv/bin', 'home/plain']) {
  mkdirSync(at(folder), { recursive: true });
}
symlinkSync(at('home/repo/.venv/bin'), at('link'));

const ENTRIES = ['home/.pyenv/shims', 'home/repo/.venv/bin', 'link', 'home/plain/node_modules/.bin', 'home/repo-two'];

for (const [cwd, dropped] of [
  ['home', []],
  ['.', []],
  ['home/repo', ['home/repo/.venv/bin', 'link']],
  ['home/repo/src', ['home/repo/.venv/bin', 'link']],
  ['home/plain', ['home/plain/node_modules/.bin']],
]) {
  test(`started in ${cwd}, PATH loses its relative entries and ${dropped.length} more`, () => {
    const path = ['', '.', 'bin', ...ENTRIES.map(at)].join(delimiter);
    const kept = withoutProject(path, { cwd: at(cwd), home: at('home') }).split(delimiter);
    assert.deepEqual(kept, ENTRIES.filter((entry) => !dropped.includes(entry)).map(at));
  });
}
