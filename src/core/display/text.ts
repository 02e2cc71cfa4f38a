/** The first `length` UTF-16 units, without cutting an emoji in two. */
export function headOf(text: string, length: number): string {
  const last = text.charCodeAt(length - 1);
  return text.slice(0, length < text.length && last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

/** The last `length` UTF-16 units, without cutting an emoji in two. */
export function tailOf(text: string, length: number): string {
  const start = Math.max(0, text.length - length);
  const first = text.charCodeAt(start);
  return text.slice(start > 0 && first >= 0xdc00 && first <= 0xdfff ? start + 1 : start);
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${headOf(text, length - 1)}…` : text;
}

/* eslint-disable no-control-regex -- these patterns exist to find control characters */
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]{0,2048}(?:\x07|\x1b\\)|[()][0AB]|[78=>])/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
/* eslint-enable no-control-regex */
/** Printable ASCII with single spaces between, as most labels are. */
const PLAIN_WORDS = /^[!-~]+(?: [!-~]+)*$/;

export function withoutEscapes(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '');
}

/** Drops terminal escape sequences, and spells out the other controls and those that reorder text. */
export function inert(text: string): string {
  return withoutEscapes(text)
    .replace(/\r\n?/g, '\n')
    .replace(CONTROL, (control) => `<U+${control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`);
}

/** Trace text made fit for a label or a message: inert, on one line and bounded. */
export function oneLine(text: string, length = 160): string {
  if (text.length <= length && PLAIN_WORDS.test(text)) return text;
  const bounded = headOf(text.trimStart(), length * 8);
  return clip(inert(bounded).replace(/\s+/g, ' ').trim(), length);
}

export type Maybe = string | null | false | undefined;

/** The parts that are there, with a dot between them. */
export function dotted(...parts: Maybe[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** The same with a space, as for sentences. */
export function spaced(...parts: Maybe[]): string {
  return parts.filter(Boolean).join(' ');
}

/** A value from the trace, quoted for a message. */
export function quote(text: string, length = 60): string {
  return `"${oneLine(text, length)}"`;
}

/** JSON.stringify leaves these raw, and a terminal would act on them. */
const RAW_CONTROL = /[\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

export function toJson(value: unknown, indent = 2): string {
  const escape = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(RAW_CONTROL, escape);
}

/** "a, b and c". */
export function listed(words: readonly string[]): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} and ${words.at(-1) ?? ''}`;
}
