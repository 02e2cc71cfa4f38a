import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { baseUrlsOf, withoutRelativeLinks } from '../../scripts/lib/extension-page';

test.each([
  ['git@github.com:team/tool.git', 'https://github.com/team/tool/raw/HEAD'],
  ['https://user:token@github.com/team/tool', 'https://github.com/team/tool/raw/HEAD'],
  ['ssh://git@gitlab.com/team/group/tool.git', 'https://gitlab.com/team/group/tool/-/raw/HEAD'],
  ['/srv/github.com/tool.git', undefined],
  ['', undefined],
])('the pictures of "%s" are at %s', (remote, url) => {
  expect(baseUrlsOf(remote)?.baseImagesUrl).toBe(url);
});

test('with no remote, the page keeps its words and nothing that would be broken', () => {
  const page = withoutRelativeLinks(readFileSync('README.md', 'utf8'));
  expect(page).toContain('Hover a tool call');
  expect(page).toContain('## Licence\n\nMIT.');
  expect(page).not.toMatch(/\]\((?!https:|#)|!\[|The pictures|## Manual/);
});
