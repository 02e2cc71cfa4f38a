// The shapes of well-known keys and tokens, after their vendors' documentation and the rules of gitleaks.

export interface Shape {
  /** In words, with its article. */
  kind: string;
  /** Three characters of each prefix, chosen to be rare in other text. A byte search looks for these first. */
  anchors: readonly string[];
  prefix: string;
  body: string;
}

/** Longer than any token, and a bound on the work for each prefix. */
const LONGEST = 8192;
const alphanumeric = (least: number, most = 255): string => `[A-Za-z0-9]{${least},${most}}`;
const urlSafe = (least: number): string => String.raw`[\w-]{${least},${LONGEST}}`;
const base64 = (least: number): string => String.raw`(?:[A-Za-z0-9+/]|\\{1,8}/){${least},${LONGEST}}={0,2}`;
/** Parts joined by dots. The full stop of a sentence is not one of them. */
const dotted = (least: number): string => String.raw`[\w.-]{${least - 1},${LONGEST}}[\w-]`;

/** Digits and letters of both cases, which a hash, a path or a name seldom has together. */
const MIXED = ['\\d', '[a-z]', '[A-Z]'].map((sort) => `(?=[A-Za-z0-9+/]{0,63}${sort})`).join('');
/** Not the `n` of an escaped newline. */
export const PEM_LINE = String.raw`(?<!\\)${MIXED}${base64(40)}`;
export const PEM_LABEL = '(?:[A-Z0-9]{2,10} ){0,2}PRIVATE KEY(?: BLOCK)?';
/** Between a key's lines there may be headers, line numbers, file names, diff signs, or the quotes of a list. */
const gap = (most: number): string => `(?:(?!-----)[^]){0,${most}}?`;

export const PRIVATE_KEY: Shape = {
  kind: 'a private key',
  anchors: ['-BE'],
  prefix: `-----BEGIN ${PEM_LABEL}-----`,
  body: `${gap(400)}${PEM_LINE}(?:${gap(120)}${PEM_LINE}){0,200}`,
};

const shape = (kind: string, anchors: string, prefix: string, body: string): Shape => ({
  kind,
  anchors: anchors.split(' '),
  prefix,
  body,
});

/** The more particular of two shapes with one prefix comes first. */
export const SHAPES: readonly Shape[] = [
  shape('an Anthropic API key', 'sk-', 'sk-ant-', urlSafe(24)),
  shape('an OpenRouter API key', 'sk-', 'sk-or-v1-', alphanumeric(32)),
  shape('an OpenAI API key', 'sk-', 'sk-(?:proj|svcacct|admin|None)-', urlSafe(32)),
  shape('a Langfuse key', 'sk-', 'sk-lf-', '[0-9a-f-]{36}'),
  shape('an API key', 'sk-', '(?<!ta|di|ri|de)sk-', alphanumeric(32)),
  shape('a GitHub token', 'hs_', 'ghs_', String.raw`\d{1,20}_eyJ${dotted(33)}`),
  shape(
    'a GitHub token',
    'hs_',
    'ghs_',
    String.raw`(?=[\w-]{4,400}\.[\w-]{8})${MIXED.replaceAll('+/', '_.-')}${dotted(36)}`,
  ),
  shape('a GitHub token', 'hp_ ho_ hu_ hs_ hr_', 'gh[pousr]_', alphanumeric(36)),
  shape('a GitHub token', 'b_p', 'github_pat_', String.raw`\w{40,255}`),
  shape('a GitLab token', 'glp glr gld glc glo glf gls', 'gl(?:pat|ptt|rt|rtr|dt|cbt|oas|ft|ffct|soat)-', dotted(20)),
  shape('an AWS access key id', 'AKI SIA', 'A[KS]IA', '[A-Z0-9]{16}'),
  shape('a Bedrock API key', 'BSK', 'ABSK', base64(100)),
  shape('a Bedrock API key', 'k-a', 'bedrock-api-key-', base64(60)),
  shape('a Google API key', 'Iza', 'AIza', String.raw`[\w-]{35}`),
  shape('a Google API key', 'AQ.', String.raw`AQ\.`, `${MIXED.replaceAll('+/', '_-')}${urlSafe(40)}`),
  shape('a Google access token', 'ya2', String.raw`ya29\.`, dotted(40)),
  shape('a Google client secret', 'SPX', 'GOCSPX-', urlSafe(28)),
  shape('a Slack token', 'xox', String.raw`(?:xoxe\.)?xox[abcdeoprs]-`, urlSafe(20)),
  shape('a Slack token', 'xap', 'xapp-', String.raw`\d-${urlSafe(20)}`),
  shape('a Stripe key', 'k_l', '[sr]k_live_', alphanumeric(20)),
  shape('an npm token', 'pm_', 'npm_', alphanumeric(36, 36)),
  shape('a PyPI token', '-Ag', 'pypi-AgE', urlSafe(50)),
  shape('a Hugging Face token', 'hf_', 'hf_', alphanumeric(34, 40)),
  shape('a Groq API key', 'sk_', 'gsk_', alphanumeric(48, 64)),
  shape('an xAI API key', 'ai-', 'xai-', alphanumeric(60)),
  shape('a Perplexity API key', 'lx-', 'pplx-', alphanumeric(48)),
  shape('a LangSmith key', 'v2_', 'lsv2_(?:pt|sk)_', '[0-9a-f]{32}_[0-9a-f]{10}'),
  shape('a SendGrid key', 'SG.', String.raw`SG\.`, String.raw`[\w-]{22}\.[\w-]{43}`),
  PRIVATE_KEY,
];

export const SECRET_ANCHORS: readonly string[] = SHAPES.flatMap(({ anchors }) => anchors);
/** No prefix is longer, nor starts further before its anchor. */
export const MAX_PREFIX_LENGTH = 56;
