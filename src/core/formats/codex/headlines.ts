// Closed lines for the two tools whose arguments don't say what was done.
import { oneLine } from '../../display/text';
import { readArguments } from '../../model/body';
import type { Call } from '../../model/events';
import { asString, valueAt } from '../../source/node';

const SCANNED_CHARS = 20_000;

/** The first command of a code-mode script, or else the tools that it names. */
export function scriptHeadline(script: string): string | undefined {
  const head = script.slice(0, SCANNED_CHARS);
  const tools = Array.from(head.matchAll(/\btools\.(\w+)\(/g), ([, name]) => name);
  const command = /\bcmd"?\s*:\s*"((?:[^"\\\n]|\\.){1,300})/.exec(head)?.[1];
  if (!command) return oneLine([...new Set(tools)].join(', ')) || undefined;
  const line = oneLine(command.replace(/\\(.)/g, (_, escaped: string) => ('nt'.includes(escaped) ? ' ' : escaped)));
  return tools.length > 1 ? `${line} (and ${tools.length - 1} more)` : line;
}

/** `write_stdin` names its process only by a number. */
export function stdinHeadline(args: unknown, starter: Call | undefined): string {
  const command = starter && valueAt(readArguments(starter.input), 'cmd');
  const process = typeof command === 'string' ? command : `session ${asString(valueAt(args, 'session_id'))}`;
  const chars = valueAt(args, 'chars');
  return oneLine(chars ? `send ${oneLine(JSON.stringify(chars), 60)} to ${process}` : `wait for ${process}`);
}
