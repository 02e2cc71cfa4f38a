import { hash } from 'node:crypto';
import { isObject } from '../source/node';

/** Equal for equal values, whatever the order of their keys. Without recursion: the file sets the depth. */
export function canonicalOf(root: unknown, normalise = (text: string): string => text): string {
  const parts: string[] = [];
  const waiting = [root];
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (Array.isArray(value)) {
      parts.push(`[${value.length}`);
      for (const item of value) waiting.push(item);
    } else if (isObject(value)) {
      const keys = Object.keys(value).sort();
      parts.push(`{${JSON.stringify(keys)}`);
      for (const key of keys) waiting.push(value[key]);
    } else parts.push(JSON.stringify(typeof value === 'string' ? normalise(value) : (value ?? null)));
  }
  return parts.join();
}

/** The same, for a value that is too large to keep. */
export function digestOf(value: unknown): string {
  return hash('sha256', canonicalOf(value), 'base64');
}
