import { oneLine } from '../../../display/text';
import type { Call } from '../../../model/events';
import { valueAt } from '../../../source/node';

export function isAgentCall({ name }: Call): boolean {
  return name === 'Task' || name === 'Agent';
}

export function agentName(input: unknown): string {
  const type = valueAt(input, 'subagent_type');
  return typeof type === 'string' && type ? oneLine(type, 60) : 'Sub-agent';
}
