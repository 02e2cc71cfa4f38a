// The messages that are not the model's.
import { oneLine } from '../../display/text';
import { sentenceCase } from '../../display/words';
import type { Builder } from '../../model/builder';
import type { Entry } from '../../model/events';
import type { Node } from '../../source/node';
import type { Calls } from './calls';
import { AS, openingText, responsesIn, spokenParts } from './parts';

const INJECTED = /^(?:<session_context>|<hook_context>|This is the Gemini CLI\. We are setting up|System: )/;
const SLASH_COMMAND = /^\/[a-z][\w:-]*(?:\s|$)/;

export function isPrompt(message: Node): boolean {
  const content = message.at('content');
  if (message.at('type').value !== 'user' || responsesIn(content).length > 0) return false;
  return spokenParts(content.value).length > 0 && !INJECTED.test(openingText(content.value));
}

export function readUserMessage(builder: Builder, calls: Calls, message: Node): Entry | null {
  const content = message.at('content');
  if (!isPrompt(message)) {
    const responses = responsesIn(content);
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
  if (type === 'error') {
    const event = builder.marker(message, 'error', 'Error', content);
    if (/^\[?API Error/.test(text)) {
      builder.saw.failure('request', message.at('content'), event, text);
      builder.turn.ended('failed');
    }
    return event;
  }
  if (type === 'info' && /^(?:Request cancelled|User cancelled the request)/.test(text)) {
    builder.clock.markWork(builder.thread.status === 'running' ? builder.clock.now : null);
    builder.turn.ended('interrupted');
    return builder.marker(message, 'interruption', 'Interrupted by the user', content);
  }
  if (text && (type === 'info' || type === 'warning'))
    return builder.marker(message, 'info', sentenceCase(type), content);
  return builder.note(message, sentenceCase(`${type} message`));
}
