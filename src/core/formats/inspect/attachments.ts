import { decoders, withArgs } from '../../source/decoders';
import { type Node, valueAt } from '../../source/node';

const ATTACHMENT = /"(?:attachment|tc):\/\/(\w+)"/g;
const MAX_LINK_LENGTH = 100;

const AS = decoders('inspect', {
  filled: (attachments: unknown, json: string): unknown =>
    JSON.parse(json.replace(ATTACHMENT, (link, hash: string) => JSON.stringify(valueAt(attachments, hash)) ?? link)),
});

/** Long texts and images are stored once in their sample, and linked wherever they stand. */
export function withAttachments(node: Node, sample: Node): Node {
  const json = node.string && node.string.length > MAX_LINK_LENGTH ? '' : (JSON.stringify(node.value) ?? '');
  if (json.search(ATTACHMENT) < 0) return node;
  const attachments = sample.at('attachments').exists ? sample.at('attachments') : sample.at('transcript', 'content');
  if (node.string === undefined) return attachments.via(withArgs(AS.filled, json));
  const text = attachments.at(node.string.replace(/^\w+:\/\//, ''));
  return text.exists ? text : node;
}
