const SAMPLES = 128;
const MAX_DEPTH = 3;
/** Small enough for V8 to store it in the object itself. */
const MASK = 2 ** 30 - 1;

/** A cheap hash that samples long strings and ignores the order of keys. Equal values get the same one. */
export function fingerprintOf(value: unknown, depth = 0): number {
  let hash = 0;
  if (typeof value === 'string') {
    const step = Math.ceil(value.length / SAMPLES);
    hash = value.length;
    for (let index = value.length - 1; index >= 0; index -= step)
      hash = (Math.imul(hash, 31) + value.charCodeAt(index)) | 0;
  } else if (typeof value === 'number') hash = value | 0;
  else if (typeof value === 'object' && value !== null && depth < MAX_DEPTH) {
    for (const member of Object.values(value)) hash = (hash + fingerprintOf(member, depth + 1)) | 0;
  }
  return hash & MASK;
}
