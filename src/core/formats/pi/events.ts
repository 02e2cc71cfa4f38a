// What `pi --mode json` and `--mode rpc` print. Each message comes whole in `message_end`; the rest is its progress.
import { oneLine } from '../../display/text';
import { sentenceCase } from '../../display/words';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Node } from '../../source/node';
import { readMessage } from './messages';

/** No entry of a session file is named like these. */
export const EVENT_TYPE = /^(?:agent|turn|message|tool_execution|auto|compaction|entry|queue)_|_changed$/;
const RPC_TYPE = /^(?:response$|bash_execution_|extension_|summarization_)/;

/** `readEntry` takes what a session file would hold as an entry of that type. */
export function readEvent(
  builder: Builder,
  event: Node,
  type: string,
  readEntry: (entry: Node, type: string | undefined) => void,
): void {
  switch (type) {
    case 'message_end':
      builder.clock.now = epochMs(event.at('message', 'timestamp').value);
      readMessage(builder, event);
      return;
    case 'entry_appended':
      readEntry(event.at('entry'), event.at('entry', 'type').string);
      return;
    case 'compaction_end':
    case 'auto_compaction_end':
      if (event.at('result').exists) readEntry(event.at('result'), 'compaction');
      else if (event.at('aborted').value === true) builder.note(event, 'Compaction cancelled');
      else builder.marker(event, 'error', 'Compaction failed', event.at('errorMessage'));
      return;
    case 'session_info_changed':
      builder.trace.title = oneLine(event.at('name').string ?? '') || null;
      break;
    case 'turn_start':
    case 'auto_retry_start':
      builder.turn.working();
      break;
    case 'auto_retry_end':
      if (event.at('success').value === false) builder.turn.ended('failed');
      break;
    case 'agent_end':
      // A tool may end the run, with no answer after it.
      if (builder.thread.status === 'running' && !builder.turn.hasOpenCalls) builder.turn.responded(true);
      break;
    case 'agent_settled':
      if (event.at('aborted').value === true) builder.turn.ended('interrupted');
      break;
  }
  if (EVENT_TYPE.test(type) || RPC_TYPE.test(type)) builder.note(event, sentenceCase(type));
  else builder.unknown(event, sentenceCase(type));
}
