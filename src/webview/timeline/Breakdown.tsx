import type { ReactNode } from 'react';
import type { Breakdown as Parts } from '../../core/analysis/time/breakdown';
import { formatDuration, formatShare, NOT_RECORDED } from '../../core/display/units';
import { useMarkTips } from '../charts/marks';

const PARTS = [
  {
    field: 'modelMs',
    label: 'Model',
    fill: 'fill-round',
    method: 'A round of any agent was under way, and no tool was running.',
  },
  {
    field: 'toolsMs',
    label: 'Tools',
    fill: 'fill-call',
    method:
      "At least one tool was running. Calls that overlap count once, and a sub-agent's rounds count as model time.",
  },
  {
    field: 'compactionMs',
    label: 'Compaction',
    fill: 'fill-compaction',
    method: 'The conversation was being summarised to free its context.',
  },
  {
    field: 'waitingMs',
    label: 'Waiting for the person',
    fill: 'fill-waiting',
    method: "From the end of the agent's work to the next prompt, and in calls that asked a question or were refused.",
  },
  {
    field: 'unaccountedMs',
    label: 'Unaccounted',
    fill: 'fill-unaccounted',
    method: 'The rest of the run: no timed round, call or wait covers it.',
  },
] as const;

export function Breakdown({ parts }: { parts: Parts }): ReactNode {
  const tips = useMarkTips();
  return (
    <section aria-labelledby="breakdown-title">
      <h2 id="breakdown-title" className="caption">
        Where the time went
      </h2>
      <div className="breakdown-bar" aria-hidden>
        {PARTS.map(({ field, fill, method }) => {
          const share = (parts[field] ?? 0) / parts.totalMs;
          return (
            share >= 0.001 && (
              <div key={field} className={fill} style={{ flexGrow: share }} {...tips.pointer(fill, <p>{method}</p>)} />
            )
          );
        })}
      </div>
      <ul className="legend plain-list" aria-labelledby="breakdown-title">
        {PARTS.map(({ field, label, fill, method }) => {
          const ms = parts[field];
          if (field === 'compactionMs' && ms === null) return null;
          return (
            <li key={field} {...tips.pointer(field, <p>{method}</p>)}>
              <span className={`swatch ${fill}`} />
              {label} {ms !== null && <strong>{formatShare(ms / parts.totalMs)}</strong>}{' '}
              {ms !== 0 && <span className="muted">{ms === null ? NOT_RECORDED : formatDuration(ms)}</span>}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
