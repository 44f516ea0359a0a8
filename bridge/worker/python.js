// Finds the worker's interpreter, or has one built.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { dshCachePath } from '@deepseek-ai/dsh-home-paths';
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess';
import {
  DOWNLOAD_FAILED,
  ENTRY_ID,
  ENVIRONMENT_NAME,
  PIN_FILE,
  PYTHON_VARIABLE,
  WORKER_ARGUMENTS,
  WORKER_VARIABLES,
} from '../../lib/contract.js';
import { Trouble } from './trouble.js';

const ROOT = resolve(import.meta.dirname, '..', '..');
const IS_WINDOWS = process.platform === 'win32';
const VERSIONED = ['3.14', '3.13', '3.12', '3.11', '3.10'].map((version) => [`python${version}`]);
const CANDIDATES = [
  ...(IS_WINDOWS ? [['py', '-3'], ['python'], ['python3']] : [['python3'], ['python'], ...VERSIONED]),
  ['uv', 'run', '--no-project', '--no-python-downloads', '--python', '>=3.10', 'python'],
];

/** The interpreter that needs no building, if there is one. */
export function findPython() {
  const chosen = process.env[PYTHON_VARIABLE]?.trim();
  if (chosen) return basename(chosen) === chosen ? chosen : resolve(chosen);
  if (existsSync(join(ROOT, PIN_FILE))) return readFileSync(join(ROOT, PIN_FILE), 'utf8').trim();
  return existsSync(builtPython()) ? builtPython() : undefined;
}

/** Except on Windows the build is detached, so that it also completes when a short headless run has ended. */
export async function buildPython() {
  const cache = dshCachePath(ENTRY_ID);
  mkdirSync(cache, { recursive: true });
  const logPath = join(cache, 'build.log');
  const log = openSync(logPath, 'w');
  const script = [join(ROOT, 'dsh_restart_task', 'worker', 'build_env.py'), join(cache, ENVIRONMENT_NAME)];
  try {
    for (const [command, ...args] of CANDIDATES) {
      const builder = spawn(command, [...args, '-I', ...script], {
        cwd: cache,
        env: scrubbedParentEnv(),
        stdio: ['ignore', log, log],
        // On Windows a detached process would give its children console windows.
        detached: !IS_WINDOWS,
        windowsHide: true,
      });
      builder.unref();
      const [status] = await once(builder, 'exit').catch(() => ['not installed']);
      if (existsSync(builtPython())) return builtPython();
      if (status === DOWNLOAD_FAILED) throw new Trouble('no-network', logPath);
    }
  } finally {
    closeSync(log);
  }
  throw new Trouble('no-python');
}

/** @param {string} python */
export function spawnWorker(python) {
  const allowed = new RegExp(WORKER_VARIABLES, 'i');
  const env = Object.entries(scrubbedParentEnv()).filter(([name]) => allowed.test(name));
  return spawn(python, WORKER_ARGUMENTS, { cwd: ROOT, env: Object.fromEntries(env), windowsHide: true });
}

function builtPython() {
  return dshCachePath(ENTRY_ID, ENVIRONMENT_NAME, ...(IS_WINDOWS ? ['Scripts', 'python.exe'] : ['bin', 'python']));
}
