// Secrets that have no shape of their own, and are known by what stands before them. They are masked, never reported:
// too much that is harmless looks the same.
import type { CharRange } from './keys';

export interface Credential extends CharRange {
  kind: string;
}

const NAMED = 'value with a secret name';
/** How the name of a variable, a flag or a field ends. */
const SECRET_NAME = String.raw`(?:(?:secret(?!ar)|passw(?:or)?d|passphrase)[\w-]{0,40}|token|(?:api|access|private|account|subscription)[_-]?key|[_-]pwd|(?:db|smtp|mail|redis|admin)_pass)(?![\w-])`;
const HEADER_NAME = '(?:authorization|cookies?)';
const IS_SECRET_NAME = new RegExp(`(?:${SECRET_NAME}|${HEADER_NAME})$`, 'i');

/** A quote, also inside JSON. */
const QUOTE = String.raw`\\{0,7}["'\x60]`;
/** With an optional type, as in `token: str = …`, and with a shell's default, as in `${TOKEN:-…}`. */
const ASSIGNS = String.raw`(?:${QUOTE})?\]?(?:[ \t]{0,40}(?:(?:: ?\w{1,12} )?=(?![=>])|=>|:[-=]|\?=|:(?!:))[ \t]{0,40}|%3[ad]|>(?=[^<\s]{1,256}</))`;
/** Up to the same quote, or to the end of a line that was cut. */
const QUOTED = String.raw`(?<quote>${QUOTE})(?<quoted>(?:(?!\k<quote>)(?:\\.|[^\\\r\n])){1,8192})`;
const until = (ends: string): string => String.raw`(?<bare>(?:(?!\\[nr"]|</)[^${ends}\r\n"'\x60]){1,8192})`;
const WORD = until(String.raw`\s`);

const PATTERNS: readonly (readonly [kind: string, pattern: RegExp])[] = (
  [
    [
      'bearer token',
      String.raw`bearer(?: {1,4}|%20)(?=[\w.~+/-]{20}|[a-z_.-]{0,19}\d)(?<quoted>[\w.~+/=|:%-]{8,8192})`,
    ],
    // The second branch passes over a word that is none, which would else be searched again from each later start.
    ['JWT', String.raw`(?<quoted>eyJ[\w-]{8,}(?:\.[\w-]+){1,3}\.[\w-]*)|eyJ[\w-]*`],
    ['password in a URL', String.raw`:\\?/\\?/[^\s/:"']{0,128}:(?!\d{1,5}[/?#])(?<quoted>[^\s"'<>]{1,256})@[\w[$]`],
    ['password in a URL', String.raw` (?:-u|--user)[ =](?<=curl .{0,400})(?:${QUOTE})?[^\s:"']{1,128}:${WORD}`],
    [
      'cookie',
      String.raw`cookies?${ASSIGNS}(?:${QUOTED}|(?=[^\s=(]{1,128}=)(?<line>(?:(?!\\[nr]|\\?"[\s,}\]]|\\?"$)[^\r\n']){1,8192}))`,
    ],
    ['cookie', String.raw` (?:--cookie|-b(?<=curl .{0,400})) (?:${QUOTED}|${WORD})`],
    [NAMED, String.raw`authorization${ASSIGNS}(?:${QUOTED}|(?:[a-z0-9-]{3,16} (?=\S{8}))?${WORD})`],
    [NAMED, String.raw`${SECRET_NAME}(?<=[?&][\w-]{1,80})=${until(String.raw`\s&`)}`],
    [NAMED, String.raw`${SECRET_NAME}(?<![?&][\w-]{1,80})(?:${ASSIGNS}|(?<=--[\w-]{1,60}) (?!-))(?:${QUOTED}|${WORD})`],
  ] as const
).map(([kind, source]) => [kind, new RegExp(source, 'dgi')]);

/** Each pattern needs one of these, and most texts have none. */
const CUE = /bearer|eyJ|@|curl |cookie|authorization|secret|pass|token|key|pwd/i;

/** It names a secret that is kept elsewhere, or has been masked already. */
const REFERENCE =
  /^(?:(?:Bearer )?(?:\$[A-Z_][A-Z\d_]*|\$\{[\w.]+\}|\$?\{\{.*|\$\(.*|\{\w+\}|<[\w -]+>)|%\w+%|[*.]+|Bearer|\s*)$/;
/** Source code, where the value is a type, a keyword, a call or a structure. */
const CODE =
  /^(?:(?:str|string|String|number|int|bool|boolean|true|false|True|False|null|None|nil|undefined|await|async|new|try)[,;)]*$|[a-zA-Z_][\w.]*[([]|(?:self|this|process|os|req|config|args|env|options)\.|[{[(]+$)/;

/** `name` is that of the field whose value the text is. */
export function findCredentials(text: string, name = ''): Credential[] {
  if (IS_SECRET_NAME.test(name) && !REFERENCE.test(text)) return [{ kind: NAMED, start: 0, end: text.length }];
  if (!CUE.test(text)) return [];
  const found: Credential[] = [];
  for (const [kind, pattern] of PATTERNS) {
    for (let match; (match = pattern.exec(text));) {
      const { quoted, bare, line } = match.indices?.groups ?? {};
      const [start, end] = quoted ?? bare ?? line ?? [0, 0];
      const value = text.slice(start, end);
      // `DB_PASSWORD=a(b` is a line of the environment, and no code.
      const isCode = bare && !/[A-Z]=$/.test(text.slice(start - 2, start)) && CODE.test(value);
      if (!isCode && !REFERENCE.test(value)) found.push({ kind, start, end });
    }
  }
  return found;
}
