import './Highlighted.css';
import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import css from 'highlight.js/lib/languages/css';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import powershell from 'highlight.js/lib/languages/powershell';
import python from 'highlight.js/lib/languages/python';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { createLowlight } from 'lowlight';
import { memo, type ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { inert } from '../../core/display/text';

// Each grammar also answers to its usual file extensions.
const lowlight = createLowlight({
  bash,
  c,
  css,
  go,
  ini,
  java,
  javascript,
  json,
  powershell,
  python,
  rust,
  sql,
  typescript,
  xml,
  yaml,
});
lowlight.registerAlias({ bash: ['shell', 'shellscript', 'console'], c: ['cpp', 'cc', 'hpp'], ini: ['service', 'cfg'] });

/** The grammars are regular expressions, which long text and long lines can stall. */
const MAX_CHARS = 30_000;
const MAX_LINE_CHARS = 1_000;

export function languageOfPath(path: string): string | undefined {
  return /\.(\w{1,12})$/.exec(path)?.[1];
}

/** Code, coloured where its language is known. It goes inside a `pre` of class `code`. */
export const Highlighted = memo(function Highlighted({
  text,
  language,
}: {
  text: string;
  language?: string;
}): ReactNode {
  const code = inert(text);
  const fits = code.length <= MAX_CHARS && code.split('\n').every((line) => line.length <= MAX_LINE_CHARS);
  if (!language || !fits || !lowlight.registered(language)) return code;
  return toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs }) as ReactNode;
});
