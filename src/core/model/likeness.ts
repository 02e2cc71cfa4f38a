// Whether a value that no reader knows may be a part of the conversation, or is only bookkeeping.
import { isObject } from '../source/node';

/** Far enough for a block in a message in an envelope, and a bound on the cost of any record. */
const MAX_VALUES = 200;
const MAX_DEPTH = 5;

const CALL_KEY = /^(?:tool|function)_?(?:calls?|uses?|results?|responses?|invocations?|call_?states)$/i;
const TOKENS_KEY = /^(?:input|output|prompt|completion|candidates)_?tokens?(?:_?count)?$/i;
const THOUGHT_KEY = /^(?:reasoning|thinking|thoughts?)(?:_?(?:content|text))?$/i;
const SPEAKER = /^(?:user|human|assistant|ai|model|gpt|tool|function)$/i;
const SPOKEN_KIND = /(?:^|[._-])(?:text|message|prompt|answer|response|reasoning|thinking|thought|delta)s?$/i;
const CALL_KIND =
  /(?:tool|function)[._-]?(?:call|use|result|output|response|invocation|return)|_call(?:_output)?$|^tool-/i;
const NAME_KEYS = ['name', 'tool', 'tool_name', 'toolName'];
const ARGUMENT_KEYS = ['input', 'args', 'arguments', 'tool_input'];
const TEXT_KEYS = ['text', 'content', 'parts', 'message', 'value', 'delta'];

function isFilled(value: unknown): boolean {
  return typeof value === 'string'
    ? value.trim() !== ''
    : typeof value === 'object' && Object.keys(value ?? {}).length > 0;
}

function isSpeech(record: Record<string, unknown>): boolean {
  const words = (...keys: string[]): string[] =>
    keys.flatMap((key) => (typeof record[key] === 'string' ? record[key] : []));
  const kinds = words('type', 'kind', 'event', 'part_kind');
  if (kinds.some((kind) => CALL_KIND.test(kind))) return true;
  if (words(...NAME_KEYS).length > 0 && ARGUMENT_KEYS.some((key) => record[key] != null)) return true;
  const hasSpeaker = [...kinds, ...words('role', 'from')].some((word) => SPEAKER.test(word));
  if ((hasSpeaker || kinds.some((kind) => SPOKEN_KIND.test(kind))) && TEXT_KEYS.some((key) => isFilled(record[key])))
    return true;
  return Object.entries(record).some(([key, value]) =>
    typeof value === 'number'
      ? value > 0 && TOKENS_KEY.test(key)
      : isFilled(value) && (CALL_KEY.test(key) || (THOUGHT_KEY.test(key) && holdsProse(value))),
  );
}

/** Unlike a setting, such as `thinking: "high"` or `reasoning: { effort: "low" }`. */
function holdsProse(value: unknown, depth = 2): boolean {
  if (typeof value === 'string') return value.trim().includes(' ');
  return (
    depth > 0 && typeof value === 'object' && Object.values(value ?? {}).some((each) => holdsProse(each, depth - 1))
  );
}

/** Whether it holds what looks like a message, reasoning, a call, a result or token counts. */
export function looksLikeConversation(value: unknown): boolean {
  const queue = [{ value, depth: 0 }];
  for (const { value: each, depth } of queue) {
    if (isObject(each) && isSpeech(each)) return true;
    if (typeof each !== 'object' || each === null || depth === MAX_DEPTH) continue;
    for (const member of Object.values(each).slice(0, MAX_VALUES - queue.length))
      queue.push({ value: member, depth: depth + 1 });
  }
  return false;
}
