// Gemini CLI tells in prose how a call or a response ended.
import { tailOf } from '../../display/text';
import type { StopReason } from '../../model/values';
import { ABORTED, type CallEnd, failedExit, KILLED, TIMED_OUT } from '../shared/call-ends';

export const SHELL = 'run_shell_command';
const CANCELLED: CallEnd = { status: 'denied', badge: 'cancelled', notAsked: true };
const REFUSAL = /^Tool execution (?:blocked|[^\n]*(?:denied|requires user confirmation))/;
/** The lines that the shell tool adds after what the command printed. Older versions write "(none)" in each. */
const TRAILER = /(?:\nExit Code: (\S+))?(?:\nSignal: (\S+))?(?:\n(?:Background PIDs|Process Group PGID): .*)*$/;

/** A command that fails is still a success of the tool. */
function shellFailure(text: string): CallEnd | null {
  if (text.startsWith('Command was automatically cancelled')) return TIMED_OUT;
  if (/^Command (?:was )?cancelled by user/.test(text)) return ABORTED;
  if (text.startsWith('Command terminated by signal')) return KILLED;
  const hookAt = text.lastIndexOf('\n\n<hook_context>');
  const [, code, signal] = TRAILER.exec(tailOf(`\n${hookAt < 0 ? text : text.slice(0, hookAt)}`, 500).trimEnd()) ?? [];
  const exit = failedExit(code ?? /^Command exited with code: (-?\d+)$/.exec(text)?.[1]);
  return exit ?? (signal && !/^(?:0|\(none\))$/.test(signal) ? KILLED : null);
}

/** Null for a call that has not ended. `text` is its result. */
export function callEndOf(name: string, status: unknown, text: string): CallEnd | null {
  if (status === 'error') return REFUSAL.test(text) ? { status: 'denied', notAsked: true } : { status: 'error' };
  if (status === 'cancelled') return /^[^\n]*(?:denied|did not allow)/.test(text) ? { status: 'denied' } : CANCELLED;
  if (status !== 'success') return text ? { status: 'unknown' } : null;
  if (text.startsWith('User dismissed ask_user')) return { status: 'denied' };
  return (name === SHELL ? shellFailure(text) : null) ?? { status: 'ok' };
}

/** What a notice of the CLI's says of the model's response, if it is about one. */
export function stopIn(notice: string): StopReason | null {
  if (/^\W*(?:Response truncated due to token|Model response was truncated)/.test(notice)) return 'token-limit';
  const isBlocked = /^\W*(?:Response stopped due to (?!malformed|unexpected)|The model response was blocked)/.test(
    notice,
  );
  return isBlocked ? 'refusal' : null;
}
