import { oneLine } from '../../../display/text';
import { readBody } from '../../../model/body';
import type { Call } from '../../../model/events';
import { valueAt } from '../../../source/node';

export function isAgentCall({ name }: Call): boolean {
  return name === 'Task' || name === 'Agent';
}

export function agentName(call: Call | null): string {
  const type = valueAt(readBody(call?.input ?? null), 'subagent_type');
  return typeof type === 'string' && type ? oneLine(type, 60) : 'Sub-agent';
}
