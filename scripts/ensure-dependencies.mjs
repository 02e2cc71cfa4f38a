// Runs `npm ci` when node_modules does not match the lock file. It can import nothing but Node.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';

const root = path.dirname(import.meta.dirname);
const modules = path.join(root, 'node_modules');

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** @param {string} lockFile @returns {Packages} */
function packagesIn(lockFile) {
  /** @type {unknown} */
  const lock = existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')) : { packages: {} };
  return /** @type {{ packages: Packages }} */ (lock).packages;
}

function isUpToDate() {
  // npm's own record of what it installed.
  const installed = packagesIn(path.join(modules, '.package-lock.json'));
  return Object.entries(packagesIn(path.join(root, 'package-lock.json'))).every(
    ([folder, { version, optional }]) => folder === '' || optional || installed[folder]?.version === version,
  );
}

// A linked node_modules belongs to another checkout, and `npm ci` would empty it.
const isLinked = lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink();

if (!isLinked && !isUpToDate()) {
  console.log('Installing the packages of package-lock.json into node_modules (npm ci)');
  // No package needs its install script here, and some of those scripts download binaries.
  // Under `npm install --global GIT_URL`, npm passes its global mode on to `prepare`, and so to this command.
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --global=false --prefix=.';
  process.exitCode = spawnSync(command, { cwd: root, stdio: 'inherit', shell: true }).status ?? 1;
}
