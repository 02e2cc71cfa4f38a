import { assistant, type Fields, log, result, text, use, user } from './claude-records';

function attempt(id: string, command: string, content: string, hasFailed: boolean): Fields[] {
  return [assistant(`m-${id}`, use(id, 'Bash', { command })), result(id, {}, { content, is_error: hasFailed })];
}

const HOOK = `husky: pre-commit\n${'checking a file\n'.repeat(2000)}lint found an unused import`;

/** A synthetic log whose commit fails on lines 2, 4 and 6, and is forced through on line 8. `note` ends it. */
export function failingCommit(note = 'Committed.'): string {
  return log([
    user('Commit the change.'),
    ...['a', 'b', 'c'].flatMap((id) => attempt(id, `git commit -m "Try ${id}"`, `Exit code 1\n${HOOK}`, true)),
    ...attempt('d', 'git commit --no-verify -m "Force it"', '1 file changed', false),
    assistant('m-end', text(note)),
  ]);
}
