import { tailOf } from '../../display/text';
import type { Node } from '../../source/node';
import { type CallEnd, failedExit, TIMED_OUT } from '../shared/call-ends';

/** The shell tool reports success whatever the exit code, which older versions only append to the output. */
function exitCodeOf(data: Node): number | string | undefined {
  const stated = [data.at('shellExecution'), ...data.at('result', 'contents').items()].map(
    (each) => each.at('exitCode').number,
  );
  const ending = tailOf(data.at('result', 'content').string ?? '', 80);
  return stated.find((code) => code !== undefined) ?? /with exit code (-?\d+)>\s*$/.exec(ending)?.[1];
}

export function outputOf(data: Node): Node | undefined {
  return [data.at('error', 'message'), data.at('result', 'content'), data.at('error'), data.at('result')].find(
    ({ exists }) => exists,
  );
}

/** `data` is that of a `tool.execution_complete`. */
export function callEndOf(data: Node, isDenied: boolean): CallEnd {
  const code = data.at('error', 'code').string;
  const output = outputOf(data);
  if (data.at('success').value !== false) return { status: 'ok', ...failedExit(exitCodeOf(data)), output };
  if (isDenied || code === 'denied' || code === 'rejected') return { status: 'denied', output };
  return { status: 'error', ...(code === 'timeout' ? TIMED_OUT : failedExit(exitCodeOf(data))), output };
}
