import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { markdownOf } from '../../../src/core/export/markdown';
import { codeSpan, fenced, inline, prose } from '../../../src/core/export/markdown-text';
import { changed } from '../../../src/core/model/events';
import { assistant, log, result, text, use, user } from '../../support/claude-records';
import { exportPath } from '../../support/exports';
import { hostileHighlights } from '../../support/hostile';
import { formatSamples, read, readSample, scratchFile } from '../../support/traces';

interface Tree {
  type: string;
  children?: Tree[];
}

/** The kinds of node that a reader of GitHub's Markdown finds, and the page it makes of them. */
function render(markdown: string): { types: string[]; html: string } {
  const types: string[] = [];
  const collect = (node: Tree): void => {
    types.push(node.type);
    node.children?.forEach(collect);
  };
  const html = renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm, () => collect] }, markdown));
  return { types, html };
}

const isLive = (type: string): boolean => /html|link|image|definition/i.test(type);
const PIECES = [
  '`',
  '```',
  '~~~',
  '\n',
  '\n\n',
  ' ',
  '    ',
  '\\',
  '|',
  ':-',
  '> ',
  '- ',
  '*',
  '_',
  'a',
  '&#58;',
  '\r',
];
const LIVE = ['<b>', '<!--', '[a](b)', '![a](b)', '[a]: b', 'https://a.example', 'www.a.example', 'a@b.example'];
const hostile = fc.array(fc.constantFrom(...PIECES, ...LIVE), { maxLength: 10 }).map((pieces) => pieces.join(''));

test.each([
  ['prose', prose],
  ['a fence', fenced],
  ['a code span', codeSpan],
  ['a heading', (words: string) => `# ${inline(words)}`],
])('text in %s makes nothing live, and ends where it should', (_, draw) => {
  fc.assert(
    fc.property(hostile, (words) => {
      const { types, html } = render(`${draw(words)}\n\n## After\n`);
      expect(types.filter(isLive)).toEqual([]);
      expect(html).toMatch(/<h2>After<\/h2>$/);
    }),
    { numRuns: 300 },
  );
});

test('prose keeps its emphasis and code, and shows a link as text', () => {
  expect(prose('Use **`a<b`**.\n\nSee https://a.example or <i>')).toBe(
    '> Use **`a<b`**.\n>\n> See `https://a.example` or \\<i>',
  );
});

test.each(['> out.txt', '1. or 2.', '- x', '+ x', '# x', '__a__ 2*3*4 C:\\.x'])(
  'a list item keeps all of %j',
  (words) => {
    expect(render(`- ${inline(words)}`).html).toContain(`<li>${words.replace('>', '&gt;')}</li>`);
  },
);

test('a call comes with its result, without control sequences', () => {
  const { trace, inspection } = read(log([assistant('m', use('a')), result('a', {}, { content: '\x1b[31m```\x07' })]));
  expect([...markdownOf(trace.calls, inspection.pricing)].join('')).toBe(
    '### Bash · succeeded · 1 s elapsed\n\n```bash\necho a\n```\n\nResult:\n\n````text\n```<U+0007>\n````\n\n',
  );
});

test('an event can be replaced, and followed by remarks', () => {
  const { trace, inspection } = read(log([user('hush'), assistant('m', text('Yes.'))]));
  const blocks = markdownOf(trace.main.events, inspection.pricing, {
    show: (event) => (event.kind === 'user' ? changed(event, { label: 'Someone', body: null }) : event),
    remarks: ({ kind }) => (kind === 'user' ? ['A remark.'] : []),
  });
  expect([...blocks].slice(0, 2)).toEqual(['## Someone\n\n', 'A remark.\n\n']);
});

test.each(formatSamples())('%s has a heading for each event, and nothing live', (name) => {
  const { trace, events, inspection } = readSample(name);
  const blocks = [...markdownOf(trace.main.events, inspection.pricing)];
  expect(blocks.filter((block) => block.startsWith('#'))).toHaveLength(events.length);
  expect(render(blocks.join('')).types.filter(isLive)).toEqual([]);
});

test('hostile text in the title, the overview and the highlights makes nothing live', async () => {
  const { text: page } = await exportPath(scratchFile(hostileHighlights()), { form: 'markdown' });
  const { types, html } = render(page);
  expect(html).toMatch(/<li>Forced push: git push --force .*&lt;script&gt;/);
  expect(types.filter(isLive)).toEqual([]);
});
