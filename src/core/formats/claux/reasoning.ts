import { holdsKeyPrefix } from '../../secrets/keys';
import type { Builder } from '../../model/builder';
import { amend } from '../../model/events';
import { decoders } from '../../source/decoders';
import { memberOf, type Node } from '../../source/node';

function readableDetails(details: unknown): string[] {
  const texts = Array.isArray(details)
    ? details.map((each) => memberOf(each, 'text') ?? memberOf(each, 'summary'))
    : [];
  return texts.filter((text) => typeof text === 'string');
}

function joinPieces(pieces: unknown): string {
  return Array.isArray(pieces) ? pieces.join('') : '';
}

const AS = decoders('claux.reasoning', { readableDetails, joinPieces });

/** The detail that holds the character at `offset` of the merged text, or else the last. */
function detailAt(details: unknown[], offset: number): number {
  let end = 0;
  const index = details.findIndex((detail) => (end += readableDetails([detail])[0]?.length ?? 0) > offset);
  return index < 0 ? details.length - 1 : index;
}

/** A block holds the merged text, the provider's fragments, or both. */
export function readReasoning(builder: Builder, block: Node): void {
  const text = block.at('text');
  const details = block.at('details');
  const pieces = details.via(AS.readableDetails);
  const joined = pieces.via(AS.joinPieces);
  const list: unknown[] = Array.isArray(details.value) ? details.value : [];

  const content = [text, joined].find((node) => node.string);
  const sealed = list.some((detail) => memberOf(detail, 'type') === 'reasoning.encrypted') ? 'encrypted' : 'hidden';
  const event = content ? builder.reasoning(block, content) : builder.reasoning(block, null, { sealed });
  if (!joined.string || !Array.isArray(pieces.value)) return;
  amend(event, { pieces: { ref: pieces.ref(), count: pieces.value.length } });
  if (content === joined && holdsKeyPrefix(joined.string)) builder.trace.facts.keyPrefixes.push({ event, fragment: 0 });

  // A summary need not say what the text says.
  if (text.string && list.every((detail) => memberOf(detail, 'type') === 'reasoning.text'))
    builder.saw.textCopy(event, text.string, joined.string, (offset) => details.at(detailAt(list, offset), 'text'));
}
