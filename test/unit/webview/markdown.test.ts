import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import GitHubMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { describe, expect, it } from 'vitest';
import { proseOf } from '../../../src/core/display/prose/blocks';
import { sourceOf } from '../../../src/core/display/prose/pieces';
import { plainLine } from '../../../src/core/display/prose/plain-line';
import { prose as htmlProse } from '../../../src/core/export/html/text';
import { prose as markdownProse } from '../../../src/core/export/markdown-text';
import { Markdown } from '../../../src/webview/text/Markdown';

const render = (text: string, isTyped = false): string =>
  renderToStaticMarkup(createElement(Markdown, { text, isTyped }));

const SURFACES: [string, (text: string, isTyped: boolean) => string][] = [
  ['the inspector', render],
  ['the HTML export', htmlProse],
  [
    'the Markdown export',
    (text, isTyped) =>
      renderToStaticMarkup(createElement(GitHubMarkdown, { remarkPlugins: [remarkGfm] }, markdownProse(text, isTyped))),
  ],
];

const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'", '&amp;': '&' };

/** What a reader sees of a page. */
function seen(html: string): string {
  return html
    .replace(/<span class="prose-(?:mark|syntax)">[^<]*<\/span>|<[^>]*>/g, '')
    .replace(/&[^;]+;/g, (entity) => ENTITIES[entity] ?? entity);
}

describe.each(SURFACES)('%s', (_, draw) => {
  it.each([
    'Open pkg/__init__.py and __pycache__ or _private_',
    'It is 2*3*4, or a * b * c, or x**2 + y**2, or (a+b)**2 + (c)**(1/2)',
    'Call f(*args, **kwargs) and g(**a, **b)',
    'Match src/**/*.ts, **/test/**, *.py and *test*',
    String.raw`Look in C:\Users\me\.claude\_cache, \\server\share or for \d+\.\*`,
    '# comment\nx = 1',
    '#!/bin/sh\n#include <stdio.h>',
    'def f():\n    return handlers[x](arg)',
    'Write <div class="a">, List<T>, &amp; and &#x202E;',
    'Copy ~/a to ~/b, ~5 of ~~x~~',
    'See [1], [a](b), ![c](d.png) and\n[note]: https://example.com',
    'ls | wc -l\n--- | ---',
    '- removed\n+ added',
    '> npm test',
    '1. one\n1. again\n7. seven',
    'title\n---\nmore\n===',
    'now=`date` and run(`x`)',
    'const text = `a ${b}`;',
  ])('loses nothing of %j', (text) => {
    expect(seen(draw(text, false))).toContain(text);
  });

  it('keeps every mark of what a person typed', () => {
    const text = '## main\n* branch\n- **glob**\n\n| a |\n|---|\n\necho `date`';
    expect(seen(draw(text, true))).toContain(text);
  });

  it('draws bold and code without their marks', () => {
    expect(draw('Run **all `a*b` tests**.', false)).toMatch(/<strong>all .*<code>a\*b<\/code>.* tests<\/strong>/);
    expect(seen(draw('Run **all `a*b` tests**.', false))).toContain('Run all a*b tests.');
  });

  it('keeps a bar inside a cell, and a row with a cell too many', () => {
    const shown = seen(draw('| a | b |\n|---|---|\n| `x|y` | p\\|q |\n| 1 | 2 | 3 |', false));
    expect(shown).toMatch(/x\|y.*p\\\|q.*\| 1 \| 2 \| 3 \|/s);
  });

  it.each(['<script>alert(1)</script>', '[go](javascript:a.b)', '![pixel](https://example.com/p.png)', 'a\u202eb'])(
    'makes nothing live of %j',
    (text) => {
      expect(draw(text, false)).not.toMatch(/<(a|img|script)\b|href=|src=|\u202e/);
    },
  );
});

it('draws headings, lists, tables and highlighted code', () => {
  const html = render('## Plan\n- one\n  more\n\n| a |\n|--:|\n| b |\n\n```python\nreturn 1\n```');
  expect(html.match(/<(?:p|th|td|pre) class="[\w-]+"/g)).toEqual([
    '<p class="prose-title"',
    '<p class="prose-item"',
    '<th class="prose-right"',
    '<td class="prose-right"',
    '<pre class="code"',
  ]);
  expect(html).toContain('<span class="hljs-keyword">return</span>');
  expect(seen(html)).toBe('## Plan\n- one\nmore\n\n a  b \nreturn 1\n');
});

it.each(['# comment\nx = 1', '# Sum them\nx = 1', 'x = 1\n\n# done'])('makes no heading of %j', (text) => {
  expect(render(text)).not.toMatch(/prose-(?:title|heading)/);
});

it('holds exactly the text that was written', () => {
  const marks = [
    '`',
    '```',
    '~~~',
    '**',
    '*',
    '\n',
    '\n\n',
    ' ',
    '  ',
    '|',
    '| a |\n',
    '|-|\n',
    '- ',
    '## ',
    '[a](b.c)',
  ];
  const text = fc.array(fc.constantFrom(...marks, 'a', '\\'), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(text, fc.boolean(), (parts, isTyped) => {
      expect(proseOf(parts.join(''), isTyped).map(sourceOf).join('')).toBe(parts.join(''));
    }),
    { numRuns: 2000 },
  );
});

it.each(['> ', '- ', '[ ', '*a ', '**a ', '` ``', '|a ', '|a|\n'])('reads %j repeated without end', (mark) => {
  const text = mark.repeat(20_000);
  expect(proseOf(text).map(sourceOf).join('')).toBe(text);
});

it.each([
  ['## Summary It **works**. ### Next Run `make`.', 'Summary It works. Next Run make.'],
  ['# Done', 'Done'],
  ['See #4, C# and `a ## b`. x = 1 # one', 'See #4, C# and a ## b. x = 1 # one'],
])('%j reads as %j on one line', (line, plain) => {
  expect(plainLine(line)).toBe(plain);
});
