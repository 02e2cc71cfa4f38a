import { findSecrets } from '../../display/secrets';
import { Fragments, readBody, readFragment } from '../../model/body';
import type { Call, Entry } from '../../model/events';
import type { Trace } from '../../model/trace';
import { identityOf, type SeenSecret } from './byte-scan';
import { countWhile } from './stretches';

function secretsOf(event: Entry | Call): SeenSecret[] {
  const body = event.kind === 'call' ? event.input : event.body;
  const refs = body instanceof Fragments ? body.refs : [];
  const pieces =
    body instanceof Fragments ? refs.map(readFragment) : [readBody(body)].filter((text) => typeof text === 'string');
  let length = 0;
  const ends = pieces.map((piece) => (length += piece.length));
  const text = pieces.join('');
  return findSecrets(text).map(({ kind, prefix, start, end }) => ({
    ref: refs[countWhile(ends, (pieceEnd) => pieceEnd <= start)] ?? event.extra?.pieces?.ref ?? event.ref,
    event,
    kind,
    prefix,
    identity: identityOf(text.slice(start, end)),
  }));
}

/** Secrets in merged texts, which no search of the bytes can see. Only texts that hold a key's prefix are read again. */
export class SplitSecrets {
  private readonly known = new Map<Entry | Call, { pieces: number; secrets: SeenSecret[] }>();

  constructor(private readonly trace: Trace) {}

  all(): SeenSecret[] {
    return [...this.trace.facts.mergedWithKeyPrefix].flatMap((event) => {
      const body = event.kind === 'call' ? event.input : event.body;
      const pieces = body instanceof Fragments ? body.refs.length : 0;
      let entry = this.known.get(event);
      if (entry?.pieces !== pieces) this.known.set(event, (entry = { pieces, secrets: secretsOf(event) }));
      return entry.secrets;
    });
  }
}
