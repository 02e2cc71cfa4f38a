// The shapes of well-known keys and tokens: for the rule that reports them, and for all that must hide them.

interface Shape {
  /** In words, with its article. */
  kind: string;
  /** Three characters of each prefix, chosen to be rare in other text. A byte search looks for these first. */
  anchors: readonly string[];
  prefix: string;
  body: string;
}

/** A private key's lines end in a real newline, or in an escaped one at any depth of JSON. */
const KEY_LINES = String.raw`(?:[\s\\]|(?<=\\)[nr]|(?:Proc-Type|DEK-Info): [\w,-]{1,80}){1,40}[A-Za-z0-9+/=]{40}(?:[A-Za-z0-9+/=\r\n]|\\{1,8}[nr/]){0,16384}`;

/** The more particular of two shapes with one prefix comes first. */
const SHAPES: readonly Shape[] = [
  { kind: 'an Anthropic API key', anchors: ['sk-'], prefix: 'sk-ant-', body: String.raw`[\w-]{24,400}` },
  { kind: 'an OpenRouter API key', anchors: [], prefix: 'sk-or-v1-', body: '[A-Za-z0-9]{32,128}' },
  { kind: 'an OpenAI API key', anchors: [], prefix: 'sk-(?:proj|svcacct|admin)-', body: String.raw`[\w-]{32,400}` },
  { kind: 'an API key', anchors: [], prefix: 'sk-', body: '[A-Za-z0-9]{32,128}' },
  {
    kind: 'a GitHub token',
    anchors: ['hp_', 'ho_', 'hu_', 'hs_', 'hr_'],
    prefix: 'gh[pousr]_',
    body: '[A-Za-z0-9]{36,255}',
  },
  { kind: 'a GitHub token', anchors: ['b_p'], prefix: 'github_pat_', body: String.raw`\w{40,255}` },
  { kind: 'a GitLab token', anchors: ['glp'], prefix: 'glpat-', body: String.raw`[\w-]{20,255}` },
  { kind: 'an AWS access key id', anchors: ['AKI', 'SIA'], prefix: 'A[KS]IA', body: '[A-Z0-9]{16}' },
  { kind: 'a Google API key', anchors: ['Iza'], prefix: 'AIza', body: String.raw`[\w-]{35}` },
  { kind: 'a Slack token', anchors: ['xox'], prefix: 'xox[abprs]-', body: String.raw`[\w-]{20,255}` },
  { kind: 'a Stripe key', anchors: ['k_l'], prefix: '[sr]k_live_', body: '[A-Za-z0-9]{20,255}' },
  { kind: 'an npm token', anchors: ['pm_'], prefix: 'npm_', body: '[A-Za-z0-9]{36}' },
  { kind: 'a PyPI token', anchors: ['-Ag'], prefix: 'pypi-AgE', body: String.raw`[\w-]{50,400}` },
  { kind: 'a Hugging Face token', anchors: ['hf_'], prefix: 'hf_', body: '[A-Za-z0-9]{34,40}' },
  { kind: 'a Groq API key', anchors: ['sk_'], prefix: 'gsk_', body: '[A-Za-z0-9]{48,64}' },
  { kind: 'an xAI API key', anchors: ['ai-'], prefix: 'xai-', body: '[A-Za-z0-9]{60,128}' },
  {
    kind: 'a private key',
    anchors: ['-BE'],
    prefix: '-----BEGIN (?:[A-Z]{2,10} )?PRIVATE KEY(?: BLOCK)?-----',
    body: KEY_LINES,
  },
];

export const SECRET_ANCHORS: readonly string[] = SHAPES.flatMap(({ anchors }) => anchors);
/** No prefix is longer, nor starts further before its anchor. */
export const MAX_PREFIX_LENGTH = 40;

/** Not inside a word, which keeps signatures and ciphertext out; an escape or a colour code before it is no word. */
const START = String.raw`(?<=^|[^\w-]|\\[nrt]|\\u[0-9a-fA-F]{4}|\[[\d;]{0,12}m|%[0-9A-F]{2})`;
const ANY_PREFIX = `(?:${SHAPES.map(({ prefix }) => prefix).join('|')})`;
const PREFIX = new RegExp(ANY_PREFIX);
const AT_START = new RegExp(START, 'y');
const PREFIXES = new RegExp(ANY_PREFIX, 'g');
const SECRET = new RegExp(
  `${START}(?:${SHAPES.map(({ prefix, body }) => `(${prefix})${body}`).join('|')})(?![A-Za-z0-9])`,
  'y',
);
const CUT_SECRET = new RegExp(String.raw`${START}(${ANY_PREFIX})(?:[\w-]{6,400}| [\w+/= ]{6,400})(?=…)`, 'g');
const PLACEHOLDER = /example|placeholder|redacted|changeme|dummy|your[_-]|[_-]here|xxxxxx/i;
const REPEATED_FILLER = /(.)\1{11}$/;

export interface Secret {
  kind: string;
  start: number;
  end: number;
  /** The part that says what it is, and is safe to show. */
  prefix: string;
}

/** Much cheaper than `findSecrets`, and true also of a text that holds only the start of a secret. */
export function holdsSecretPrefix(text: string): boolean {
  return PREFIX.test(text);
}

/** Where a secret may start: at a prefix that is not inside a word, and ends after `from`. */
export function* secretStarts(text: string, from = 0): Iterable<number> {
  // Not `matchAll`, which builds the pattern anew for each text.
  for (let next = 0; ;) {
    PREFIXES.lastIndex = next;
    const match = PREFIXES.exec(text);
    if (!match) return;
    next = PREFIXES.lastIndex;
    AT_START.lastIndex = match.index;
    if (next > from && AT_START.test(text)) yield match.index;
  }
}

export function secretAt(text: string, start: number): Secret | null {
  SECRET.lastIndex = start;
  const match = SECRET.exec(text);
  if (!match) return null;
  const [whole, ...prefixes] = match;
  const index = prefixes.findIndex(Boolean);
  // The opening is enough to tell, and a long key holds any short word by chance.
  if (PLACEHOLDER.test(whole.slice(0, 120)) || REPEATED_FILLER.test(whole)) return null;
  return { kind: SHAPES[index]?.kind ?? 'a key', start, end: start + whole.length, prefix: prefixes[index] ?? '' };
}

/** In order. The text may be plain or JSON. */
export function findSecrets(text: string): Secret[] {
  const secrets: Secret[] = [];
  for (const index of secretStarts(text)) {
    const secret = index >= (secrets.at(-1)?.end ?? 0) && secretAt(text, index);
    if (secret) secrets.push(secret);
  }
  return secrets;
}

function replaceSecrets(text: string, replacement: (secret: Secret) => string): string {
  let result = '';
  let done = 0;
  for (const secret of findSecrets(text)) {
    result += text.slice(done, secret.start) + replacement(secret);
    done = secret.end;
  }
  return result + text.slice(done);
}

/** Leaves only the prefix of each secret, also of one that an ellipsis has cut short. */
export function maskSecrets(text: string): string {
  return holdsSecretPrefix(text) ? replaceSecrets(text, ({ prefix }) => `${prefix}…`).replace(CUT_SECRET, '$1') : text;
}
