import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { cli } from '../../support/cli';
import { scratchFile } from '../../support/traces';

const ESCAPE = '\u001b';
const UNSET = { CI: undefined, FORCE_COLOR: undefined, NO_COLOR: undefined, TERM: 'xterm' };

function checkBrokenRun(variables: NodeJS.ProcessEnv): string {
  const { stdout } = cli(['check', 'samples/broken-run.json'], undefined, { ...UNSET, ...variables });
  expect(stdout).toContain('[unanswered-call]');
  return stdout;
}

/** Node has no pseudo-terminal of its own, so a preloaded module marks the pipe as a terminal. */
function asTerminal(): NodeJS.ProcessEnv {
  const preload = scratchFile('process.stdout.isTTY = true;', 'terminal.mjs');
  return { NODE_OPTIONS: `--import ${pathToFileURL(preload).href}` };
}

test.each([{}, { CI: 'true' }, { FORCE_COLOR: '1' }])('piped output has no colour, given %o', (variables) => {
  expect(checkBrokenRun(variables)).not.toContain(ESCAPE);
});

test('a terminal gets colour', () => {
  expect(checkBrokenRun(asTerminal())).toContain(ESCAPE);
});

test.each([{ NO_COLOR: '1' }, { TERM: 'dumb' }])('a terminal gets no colour, given %o', (variables) => {
  expect(checkBrokenRun({ ...asTerminal(), ...variables })).not.toContain(ESCAPE);
});
