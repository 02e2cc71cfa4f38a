import { maskSecrets } from './shapes';
import { identityOf } from './byte-scan';

/** Longer than any prefix, and too long to match a secret by chance. */
const MIN_PIECE_LENGTH = 12;
const WORD = /[\w+/-]+/g;
/** Bounds the cost for a trace that is a list of keys. */
const MAX_KNOWN_SECRETS = 200;

/** Masks secrets in messages: by their shape and, as a quotation may start inside one, by the ones that were found. */
export function maskerOf(identities: readonly string[]): (text: string) => string {
  if (identities.length === 0) return maskSecrets;
  const known = identities.slice(0, MAX_KNOWN_SECRETS).join(' ');
  const isPiece = (identity: string): boolean => identity.length >= MIN_PIECE_LENGTH && known.includes(identity);
  return (text) => maskSecrets(text).replace(WORD, (word) => (isPiece(identityOf(word)) ? '…' : word));
}
