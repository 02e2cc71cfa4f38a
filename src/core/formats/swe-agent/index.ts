import type { Head } from '../../source/head';
import { asString, valueAt } from '../../source/node';
import type { Format } from '../format';
import { addSection, factsOf } from '../shared/sections';
import { readExit } from './exit';
import { MiniMessages } from './mini';
import { readTrajectory } from './trajectory';

const MINI_MARK = /^<returncode>|```mswea_bash_command/;

function isSweAgent({ layout, root, records }: Head): boolean {
  const isMini = (messages: unknown): boolean =>
    Array.isArray(messages) && messages.some((message) => MINI_MARK.test(asString(valueAt(message, 'content'))));
  if (layout !== 'document') return isMini(records);
  if (asString(root.trajectory_format).startsWith('mini-swe-agent')) return true;
  if ('info' in root && isMini(root.messages)) return true;
  const isStep = ['action', 'observation', 'response'].every(
    (key) => typeof valueAt(root, 'trajectory', 0, key) === 'string',
  );
  return (
    isStep &&
    ('environment' in root ||
      'info' in root ||
      'history' in root ||
      valueAt(root, 'trajectory', 0, 'state') !== undefined)
  );
}

/** A trajectory of SWE-agent or of mini-swe-agent. */
export const sweAgent: Format = {
  id: 'swe-agent',
  label: 'SWE-agent trajectory',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: isSweAgent,
  *readDocument(document, { builder }) {
    const info = document.get('info');
    const facts = [
      ...factsOf({ task: document.get('instance_id').value ?? document.get('environment').value }, { task: 'Task' }),
      ...factsOf(info.value, { exit_status: 'Exit status', mini_version: 'Version', swe_agent_version: 'Version' }),
    ];
    addSection(builder.trace, 'Run', facts);
    if (document.count('trajectory') === null) {
      const reader = new MiniMessages(builder, info.at('config', 'model', 'model_name').string);
      for (const message of document.items('messages')) yield reader.record(message);
    } else yield* readTrajectory(builder, document);

    const [stats, status] = [info.at('model_stats'), info.at('exit_status')];
    builder.recordTotals({
      inputTokens: stats.at('tokens_sent').number,
      outputTokens: stats.at('tokens_received').number,
      costUsd: stats.at('instance_cost').number,
    });
    builder.clock.now = null;
    if (info.at('submission').string)
      builder.marker(info.at('submission'), 'info', 'Submission', info.at('submission'));
    if (status.string && builder.thread.status === 'running') readExit(builder, status, status);
  },
  readRecords: ({ builder }) => new MiniMessages(builder, undefined),
};
