import { hash } from 'node:crypto';
import { prettyJson } from '../../model/content';

/** Stands for a value that can't be kept. Unlike a fingerprint, which samples, it tells near twins apart. */
export function digestOf(value: unknown): string {
  return hash('sha256', typeof value === 'string' ? value : prettyJson(value), 'base64');
}
