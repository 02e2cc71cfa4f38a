import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** The innermost `node_modules/name` or `node_modules/@scope/name` of a path. */
const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

/**
 * The licence texts of every package that has a file among `bundledFiles`.
 * @param {string[]} bundledFiles absolute paths
 * @returns {string}
 */
export function thirdPartyNotices(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  return ['Agent Trace Inspector bundles the following software.', ...notices].join(`\n\n${'='.repeat(80)}\n`) + '\n';
}

/** @param {string} folder @returns {string} */
function noticeOf(folder) {
  /** @type {unknown} */
  const manifest = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const { name, version, license } = /** @type {{ name: string, version: string, license?: string }} */ (manifest);
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map((file) => readFileSync(path.join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled but states no licence.`);
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
}
