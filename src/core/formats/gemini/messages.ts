// The messages that are not the model's.
import { oneLine, tailOf } from '../../display/text';
import { sentenceCase } from '../../display/words';
import type { Builder } from '../../model/builder';
import type { Entry } from '../../model/events';
import type { Node } from '../../source/node';
import { endInFailure } from '../shared/failure';
import type { Calls } from './calls';
import { stopIn } from './outcomes';
import { AS, openingText, resultsIn, spokenParts } from './parts';

const INJECTED = /^(?:<session_context>|<hook_context>|This is the Gemini CLI\. We are setting up|System: )/;
const SLASH_COMMAND = /^\/[a-z][\w:-]*(?:\s|$)/;
const CLIENT_REPLY = /^(?:Got it\. Thanks for the additional context!|\[The previous response was interrupted .*\])$/;
const FAILED_REQUEST = /^(?:\[?API Error|The model returned (?:an empty response|reasoning thoughts))/;

/** A `gemini` message that a request paid for, as opposed to one that the CLI wrote or restated. */
export function hasOwnWork(message: Node): boolean {
  return message.at('tokens').exists || message.at('toolCalls').items().length > 0;
}

/** A turn that the CLI put in the model's mouth, to keep the history valid. */
export function isClientReply(message: Node): boolean {
  const content = message.at('content');
  if (hasOwnWork(message) || message.at('model').exists || content.items().length !== 1) return false;
  const text = content.at(0, 'text').string ?? '';
  return CLIENT_REPLY.test(text) || text.startsWith('Binary content received.');
}

/** What a compaction leaves of the earlier turns. */
export function isSummary(content: Node): boolean {
  return /<\/state_snapshot>[\s`]*$/.test(tailOf(openingText(content.value), 40));
}

export function isPrompt(message: Node): boolean {
  const content = message.at('content');
  if (message.at('type').value !== 'user' || resultsIn(content).length > 0) return false;
  return spokenParts(content.value).length > 0 && !INJECTED.test(openingText(content.value));
}

export function readUserMessage(builder: Builder, calls: Calls, message: Node): Entry | null {
  const content = message.at('content');
  if (!isPrompt(message)) {
    const responses = resultsIn(content);
    for (const response of responses) calls.echo(response);
    if (responses.length > 0 && spokenParts(content.value).length === 0) return null;
    return builder.note(message, 'Injected context', content.via(AS.spokenParts));
  }

  // `displayContent` is what was typed, where `content` has the mentioned files pasted in.
  const display = message.at('displayContent');
  const typed = (spokenParts(display.value).length > 0 ? display : content).via(AS.spokenParts);
  const text = openingText(typed.value);
  const entry = SLASH_COMMAND.test(text)
    ? builder.marker(message, 'command', oneLine(text, 80), typed)
    : builder.user(message, typed);
  if (display.exists) builder.note(content, 'Prompt, as sent to the model', content.via(AS.spokenParts));
  if (entry.kind === 'user') {
    builder.turn.personSpoke(entry);
    if (!builder.thread.parent) builder.trace.title ??= oneLine(text, 100) || null;
  }
  return entry;
}

/** What the CLI itself told the person. */
export function readNotice(builder: Builder, message: Node, type: string): Entry {
  const content = message.at('content').via(AS.spokenParts);
  const text = openingText(content.value);
  const stop = stopIn(text);
  if (type === 'error' && (stop || FAILED_REQUEST.test(text))) {
    return endInFailure(builder, 'request', message, 'Error', content.at(0, 'text'), stop);
  }
  if (type === 'error') return builder.marker(message, 'error', 'Error', content);
  if (stop === 'refusal') return builder.marker(message, 'refusal', 'Refused', content);
  if (type === 'info' && /^(?:Request cancelled|User cancelled the request)/.test(text)) {
    builder.clock.markWork(builder.thread.status === 'running' ? builder.clock.now : null);
    builder.turn.ended('interrupted');
    return builder.marker(message, 'interruption', 'Interrupted by the user', content);
  }
  if (text && (type === 'info' || type === 'warning'))
    return builder.marker(message, 'info', sentenceCase(type), content);
  const label = sentenceCase(`${type} message`);
  return type === 'info' || type === 'warning' ? builder.note(message, label) : builder.unknown(message, label);
}
