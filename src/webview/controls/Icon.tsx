import './Icon.css';
import type { ReactNode } from 'react';
import { CALL_STATUS_ICONS, CALL_STATUS_WORDS } from '../../core/display/words';
import type { CallStatus, Severity, TraceStatus } from '../../core/model/values';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'muted';

/** A codicon. Without a label it is decoration, hidden from screen readers. */
export function Icon({ name, tone, label }: { name: string; tone?: Tone; label?: string }): ReactNode {
  const className = `icon codicon codicon-${name}${tone ? ` tone-${tone}` : ''}`;
  return label ? (
    <span className={className} role="img" aria-label={label} />
  ) : (
    <span className={className} aria-hidden />
  );
}

export function Chevron({ open }: { open: boolean }): ReactNode {
  return <Icon name={open ? 'chevron-down' : 'chevron-right'} tone="muted" />;
}

export const CALL_STATUS_TONES: Record<CallStatus, Tone> = {
  ok: 'good',
  error: 'bad',
  denied: 'bad',
  pending: 'muted',
  unanswered: 'warn',
  'not-run': 'muted',
  unknown: 'muted',
};

export function OutcomeIcon({ status }: { status: CallStatus }): ReactNode {
  return <Icon name={CALL_STATUS_ICONS[status]} tone={CALL_STATUS_TONES[status]} label={CALL_STATUS_WORDS[status]} />;
}

const STATUSES: Record<Exclude<TraceStatus, 'unknown'>, { name: string; tone: Tone }> = {
  running: { name: 'play-circle', tone: 'info' },
  completed: { name: 'pass', tone: 'good' },
  failed: { name: 'error', tone: 'bad' },
  interrupted: { name: 'stop-circle', tone: 'warn' },
};

/** How a run ended. The word goes beside it. */
export function StatusIcon({ status }: { status: keyof typeof STATUSES }): ReactNode {
  return <Icon {...STATUSES[status]} />;
}

const SEVERITY_TONES: Record<Severity, Tone> = { error: 'bad', warning: 'warn', info: 'info' };

export function SeverityIcon({ severity }: { severity: Severity }): ReactNode {
  return <Icon name={severity} tone={SEVERITY_TONES[severity]} label={severity} />;
}
