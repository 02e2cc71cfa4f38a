import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import { describe, expect, it } from 'vitest';
import { asLabel, asMarkdown, asMarkdownProse, asNotification } from '../../../src/extension/display/escape';
import { hoverMarkdown } from '../../../src/extension/display/hover-markdown';

const HOSTILE = [
  '[run](command:workbench.action.terminal.new)',
  '![pixel](https://example.com/p.png)',
  '<img src=x> <https://example.com>',
  '**bold** _slanted_ `code`',
  '# heading',
  '1. item',
  '> quote',
  '    indented',
  '```',
];

function tagsOf(markdown: string): string[] {
  const html = renderToStaticMarkup(createElement(Markdown, null, markdown));
  return [...html.matchAll(/<(\w+)/g)].map((match) => match[1]!);
}

describe('trace text in VS Code', () => {
  it.each(HOSTILE)('renders %j as one plain paragraph', (text) => {
    expect(tagsOf(text)).not.toEqual(['p']);
    expect(tagsOf(asMarkdown(text))).toEqual(['p']);
  });

  it('keeps the lines and paragraphs of prose, and nothing else', () => {
    expect(tagsOf(asMarkdownProse('# one\n- two\n\n\n===\nthree'))).toEqual(['p', 'br', 'p', 'br']);
  });

  it('never spells a theme icon', () => {
    for (const escape of [asLabel, asMarkdown, asNotification]) {
      expect(escape('echo $(error)').replaceAll('\\', '')).not.toContain('$(');
    }
  });

  it('never spells a link in a notification', () => {
    expect(asNotification('[Reload](command:workbench.action.quit)')).not.toContain('](');
  });

  it('gives a hover one link, its own', () => {
    const text = HOSTILE.join('\n');
    const facts = [{ label: text, value: text, state: text, note: text }];
    const tags = tagsOf(hoverMarkdown({ id: 1, title: text, subtitle: text, status: 'ok', facts, text }, 'command:x'));
    expect(tags.filter((tag) => ['a', 'img', 'h1', 'code'].includes(tag))).toEqual(['a']);
  });

  it('says "not recorded" for a missing value', () => {
    const facts = [{ label: 'Duration', value: null }];
    const hover = hoverMarkdown({ id: 1, title: 'Bash', subtitle: '', status: null, facts, text: null }, 'command:x');
    expect(hover).toMatch(/Duration.*not recorded/);
  });
});
