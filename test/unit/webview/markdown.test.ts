import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, it } from 'vitest';
import { Markdown } from '../../../src/webview/text/Markdown';
import { markdownPieces } from '../../../src/core/rendering/markdown-pieces';

const render = (text: string): string => renderToStaticMarkup(createElement(Markdown, { text }));

describe('Markdown', () => {
  it('draws lists, tables and highlighted code', () => {
    const html = render('- **one**\n\n| a |\n|---|\n| b |\n\n```python\nreturn 1\n```');
    expect(html).toContain('<li><strong>one</strong></li>');
    expect(html).toContain('<td>b</td>');
    expect(html).toContain('<span class="hljs-keyword">return</span>');
  });

  it.each([
    ['<script>alert(1)</script>', '&lt;script&gt;alert(1)&lt;/script&gt;'],
    ['<!-- unseen -->', 'unseen'],
    ['[run](command:workbench.action.quit)', 'command:workbench.action.quit'],
    ['[go](javascript:alert(1))', 'javascript:alert(1)'],
    ['![pixel](https://example.com/p.png)', 'https://example.com/p.png'],
    ['[note]: https://example.com/unseen', 'https://example.com/unseen'],
    ['a\u202eb', 'a&lt;U+202E&gt;b'],
    ['a&#x202E;b', 'a&lt;U+202E&gt;b'],
  ])('shows %j as text', (text, shown) => {
    const html = render(text);
    expect(html).toContain(shown);
    expect(html).not.toMatch(/<(a|img|script)\b|href=|src=|\u202e/);
  });
});

describe('markdownPieces', () => {
  it('loses no text', () => {
    const line = fc.constantFrom('', '```', '  ~~~', '- item', 'word '.repeat(400));
    const text = fc.array(line, { maxLength: 60, size: 'max' }).map((lines) => lines.join('\n'));
    const rejoined = (whole: string): string =>
      markdownPieces(whole)
        .map((piece) => piece.text)
        .join('\n');
    fc.assert(
      fc.property(text, (whole) => rejoined(whole) === whole),
      { seed: 1 },
    );
  });

  it('cuts long prose, but never inside a fence', () => {
    const fence = `\`\`\`\n${'snake_case_name[0] *= 2\n\n'.repeat(300)}\`\`\``;
    const pieces = markdownPieces(`${'A sentence.\n\n'.repeat(500)}${fence}\n\nThe end.`);
    expect(pieces.length).toBeGreaterThan(2);
    expect(pieces.some((piece) => piece.text.includes(fence))).toBe(true);
    expect(pieces.every((piece) => piece.parse)).toBe(true);
  });

  it.each([
    ['nested quotes', '> '.repeat(500)],
    ['nested lists', '- '.repeat(500)],
    ['open brackets', '[ '.repeat(5_000)],
    ['open emphasis', '*a '.repeat(5_000)],
    ['a wide table', `${'|a '.repeat(3_000)}\n${'|- '.repeat(3_000)}`],
    ['one endless paragraph', 'word '.repeat(20_000)],
  ])('leaves %s unparsed', (_, text) => {
    expect(markdownPieces(text)).toEqual([{ text, parse: false }]);
  });
});
