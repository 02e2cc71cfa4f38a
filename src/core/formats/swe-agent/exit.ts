import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Node } from '../../source/node';
import { endInFailure } from '../shared/failure';

/** A limit, or a stop that the agent or the person asked for. SWE-agent may still submit what it has. */
const STOPPED = /cost|context|limit|forfeit|exit_command|time|interrupt|early_exit/i;

/** Ends the run by its exit status. */
export function readExit(builder: Builder, status: Node, detail: Node): void {
  const word = status.string ?? '';
  if (/^submitted$/i.test(word)) builder.turn.ended('completed');
  else if (STOPPED.test(word)) {
    builder.marker(status, 'interruption', `Stopped: ${oneLine(word, 60)}`);
    builder.turn.ended('interrupted');
  } else endInFailure(builder, 'run', status, 'The run failed', detail.string ? detail : status);
}
