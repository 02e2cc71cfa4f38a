// What a file's name says of it. The Explorer's menus in package.json repeat these endings, and a test compares them.

export const TRACE_ENDINGS = ['json', 'jsonl', 'ndjson', 'har', 'sse', 'traj', 'eval'];
const COMPRESSED = /\.(?:gz|zst)$/i;
const LIKELY_NAME = new RegExp(`\\.(?:${TRACE_ENDINGS.join('|')})$`, 'i');

/** `run.json` for `run.json.gz`. */
export function unpackedName(path: string): string {
  return path.replace(COMPRESSED, '');
}

export function hasLikelyName(path: string): boolean {
  return LIKELY_NAME.test(unpackedName(path));
}

/** Some logs and captures are saved as plain text. */
export function hasPossibleName(path: string): boolean {
  return hasLikelyName(path) || /\.(?:log|txt)$/i.test(unpackedName(path));
}
