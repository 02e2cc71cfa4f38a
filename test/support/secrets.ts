// Keys of every known shape, and what agents meet them in. They are made here, so that no scanner finds one committed.
import fc from 'fast-check';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const ALPHANUMERIC = `${UPPER}${UPPER.toLowerCase()}0123456789`;

export interface TestKey {
  text: string;
  /** Its random parts, of which nothing may be shown. */
  bodies: string[];
}

/** Even and seeded: the arbitraries' own strings lean towards a few characters, and would read as placeholders. */
export function randomText(seed: number, length: number, alphabet = ALPHANUMERIC): string {
  const picks = fc.sample(fc.noBias(fc.nat(alphabet.length - 1)), { seed, numRuns: length });
  return picks.map((pick) => alphabet[pick]).join('');
}

const ALPHABETS: Record<string, string> = {
  a: ALPHANUMERIC,
  u: `${ALPHANUMERIC}-_`,
  b: `${ALPHANUMERIC}+/`,
  h: '0123456789abcdef',
  U: `${UPPER}234567`,
};

/** `{u93}` stands for 93 characters of the alphabet `u`. */
export const KEY_TEMPLATES = [
  'sk-ant-api03-{u93}AA',
  'sk-ant-oat01-{u95}',
  'sk-or-v1-{h64}',
  'sk-proj-{u156}',
  'sk-{a48}',
  'sk-lf-{h8}-{h4}-{h4}-{h4}-{h12}',
  'ghp_{a36}',
  'ghs_{a36}',
  'ghs_1234567_eyJ{u33}.eyJ{u390}.{u85}A',
  'ghs_{a36}.{u300}.{u85}A',
  'github_pat_{a22}_{a59}',
  'glpat-{u19}A',
  'glpat-{u40}.01.{h9}',
  'glrt-t1_{u19}A',
  'AKIA{U16}',
  'ABSK{b128}==',
  'bedrock-api-key-{b1900}',
  'AIza{u35}',
  'AQ.Ab8{u47}',
  'ya29.{u180}A',
  'GOCSPX-{u28}',
  'xoxb-1234567890-1234567890-{a24}',
  'xapp-1-{U11}-1234567890-{h64}',
  'xoxe-1-{U146}',
  'xoxe.xoxp-1-{U164}',
  'sk_live_{a99}',
  'npm_{a36}',
  'pypi-AgE{u900}',
  'hf_{a34}',
  'gsk_{a52}',
  'xai-{a80}',
  'pplx-{a48}',
  'lsv2_pt_{h32}_{h10}',
  'SG.{u22}.{u43}',
];

export function keyOf(template: string, seed: number): TestKey {
  const bodies: string[] = [];
  const text = template.replace(/\{([aubhU])(\d+)\}/g, (_, alphabet: string, length: string) => {
    bodies.push(randomText(seed + bodies.length, Number(length), ALPHABETS[alphabet]));
    return bodies.at(-1)!;
  });
  return { text, bodies };
}

/** The rule reports a key after each of these. */
export const BEFORE = [
  ...['', ' ', '\n', '\t', '\r', '"', "'", '`', '=', ':', '(', '[', '<', '/', '\\', '*', '→', 'é ', '.'],
  ...['\n-', '\n+', '\n--', '${KEY:-', '${KEY-', '12-', 'src/App2.env-12-', '7:', '_', '__', 'old_', 'backup-', 'KEY_'],
  ...[' -p', ' -sH', '%3d', '%3D', '%20', '%253d', '\\n', '\\x3d', '\\u003d'],
  ...['\x1b[31m', 'a\x1b[01;31m\x1b[K', '\x1b[2J', '\x1b[?25h', '\x1b[38;2;255;255;255m', '\x1b(B', '\x1b7', '\x1bM'],
  ...['\x1b]0;title\x07', '\\033[0m', '^[[0m'],
];
/** Only redaction goes this far. */
export const DOUBTFUL_BEFORE = ['word', '7', '\x1b', '\x1b[', '\x1b[1', 'Zk3Qp9Lx2Vb7Nc4Hd8-', 'your_', 'sk-ant-'];
export const AFTER = ['', ' ', '\n', '"', "'", '}', ')', ',', '.', '. Next', '_', '-', '%26', '\\n', '\x1b[0m', '…'];
export const DOUBTFUL_AFTER = ['word', '7', '_here', '-example', 'xxxxxxxxxxxx'];

/** The pieces of a secret, eight characters long, that a text holds, even with a writer's escapes among them. */
export function leaksIn(text: string, { bodies }: Pick<TestKey, 'bodies'>): string[] {
  const unescaped = text.replaceAll('\\', '');
  return bodies
    .flatMap((body) => Array.from({ length: body.length - 7 }, (_, at) => body.slice(at, at + 8)))
    .filter((piece) => unescaped.includes(piece));
}

export function privateKey(seed: number, label = 'RSA '): { lines: string[]; bodies: string[] } {
  const bodies = [64, 64, 64, 22].map((length, line) => randomText(seed + line, length, ALPHABETS.b));
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} ${label}PRIVATE KEY-----`);
  return { lines: [begin!, ...bodies, end!], bodies };
}
