import { documentOf, type JsonDocument } from '../../source/document';
import { Node } from '../../source/node';
import type { Format, ReadContext, RecordReader } from '../format';
import { AnthropicStream, STREAM_CHECKS } from '../dialects/anthropic/stream';
import { History } from './history';
import { isAnthropic } from './recognise';
import { Requests } from './requests';

/** Events, responses, requests and messages may be mixed in one file, as a logging proxy writes them. */
function readRecords({ builder, head }: ReadContext): RecordReader {
  const history = new History(builder);
  const requests = new Requests(builder, history);
  const stream = new AnthropicStream(builder, history.dialect);
  const record = (node: Node): void => {
    if (Array.isArray(node.at('messages').value)) {
      stream.cutOff();
      builder.note(node, 'Request');
      requests.readLogged(documentOf(node));
    } else if (node.at('role').exists || (node.at('content').exists && !node.at('type').exists)) {
      stream.cutOff();
      history.message(node);
    } else {
      stream.event(node);
      if (stream.openRound) history.endUserTurn(stream.openRound);
    }
  };
  // In a log, the results that the last turn lacks may be on lines yet to be written.
  return head.layout === 'array' ? { record, finish: () => history.endUserTurn() } : { record };
}

function* readDocument(document: JsonDocument, context: ReadContext): Iterable<void> {
  const { builder } = context;
  if (document.count('messages') !== null) {
    yield* new Requests(builder, new History(builder)).read(document);
  } else if (document.keys.includes('stop_reason')) {
    new History(builder).response(document);
  } else {
    // A log that has only its first line so far. Its members are all part of that one record.
    for (const key of document.keys) document.get(key);
    readRecords(context).record(Node.from(document.ref));
  }
}

/** Anthropic's Messages API: streams, whole responses, request bodies and bare lists of messages. */
export const anthropic: Format = {
  id: 'anthropic',
  label: 'Anthropic Messages',
  traits: { cacheAccounting: 'separate', checks: STREAM_CHECKS },
  recognise: isAnthropic,
  readDocument,
  readRecords,
};
