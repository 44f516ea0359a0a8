// Keeps a project's own programs out of the search for Python. An activated environment, `npx` and direnv all put
// them on PATH, and what is built here serves every other project too.
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';

/**
 * @param {string} path the value of PATH
 * @param {{cwd: string, home: string}} folders where DSH was started, and the user's home
 */
export function withoutProject(path, { cwd, home }) {
  const project = projectAround(real(cwd), real(home));
  const isOutside = (/** @type {string} */ entry) =>
    isAbsolute(entry) && !(project && [entry, real(entry)].some((form) => contains(project, form)));
  return path.split(delimiter).filter(isOutside).join(delimiter);
}

/**
 * The outermost repository around `cwd`, or else `cwd`. A folder that holds the user's home is no project.
 * @param {string} cwd
 * @param {string} home
 */
function projectAround(cwd, home) {
  let project;
  for (let folder = cwd; !contains(folder, home) && folder !== dirname(folder); folder = dirname(folder)) {
    if (folder === cwd || existsSync(join(folder, '.git'))) project = folder;
  }
  return project;
}

/**
 * @param {string} folder
 * @param {string} path
 */
function contains(folder, path) {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** @param {string} path */
function real(path) {
  return existsSync(path) ? realpathSync(path) : path;
}
