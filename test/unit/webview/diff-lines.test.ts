import { expect, it } from 'vitest';
import { editLines, patchLines, type DiffLine } from '../../../src/core/rendering/diff-lines';

const brief = (lines: DiffLine[]): string[] => lines.map(({ kind, text }) => `${kind} ${text}`);

it('marks only the lines that an edit changes', () => {
  expect(brief(editLines('a\nb\nc', 'a\nB\nc\n'))).toEqual(['same a', 'removed b', 'added B', 'same c']);
});

it('shows an edit with too many changes as a replacement', () => {
  const lines = (prefix: string): string => Array.from({ length: 600 }, (_, line) => prefix + line).join('\n');
  const kinds = editLines(lines('old'), lines('new')).map((line) => line.kind);
  expect(kinds).toEqual([...Array<string>(600).fill('removed'), ...Array<string>(600).fill('added')]);
});

it("tells a patch's file names from a removed SQL comment", () => {
  expect(brief(patchLines('--- a/q.sql\n+++ b/q.sql\n@@ -1 +1 @@\n--- old\n+new\n kept'))).toEqual([
    'heading --- a/q.sql',
    'heading +++ b/q.sql',
    'heading @@ -1 +1 @@',
    'removed -- old',
    'added new',
    'same kept',
  ]);
});
