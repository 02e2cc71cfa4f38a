import { type CSSProperties, type ReactNode, useState } from 'react';
import { EXTENT_WORDS } from '../../core/views/words';
import { formatCount, formatOffset } from '../../core/display/units';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import type { FileCall } from '../../core/views/files';
import { EventHover } from '../controls/EventHover';
import { Icon, OutcomeIcon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { Pager } from '../controls/Pager';
import { useTooltip } from '../controls/Tooltip';
import { useInspector, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';

const PAGE = 50;

export function FileCalls({ file, count }: { file: number; count: number }): ReactNode {
  const [offset, setOffset] = useState(0);
  const { data, error } = useQuery('fileCalls', { file, offset, limit: PAGE }, { keepPrevious: true });
  if (error !== null) return <InlineError message={error} />;
  // It takes its room at once, so that a saved scroll position can be restored.
  if (!data)
    return <div className="file-calls-waiting" style={{ '--lines': Math.min(count, PAGE) } as CSSProperties} />;
  return (
    <div className="file-calls">
      <ol className="plain-list">
        {data.calls.map((call) => (
          <CallLine key={`${call.id} ${call.nth}`} call={call} />
        ))}
      </ol>
      <Pager offset={offset} shown={data.calls.length} total={data.total} size={PAGE} onTurn={setOffset} />
    </div>
  );
}

function noteOf({ verb, moved, status, extent }: FileCall): string {
  const outcome = status === 'ok' ? null : CALL_STATUS_WORDS[status];
  if (verb === 'read') return outcome ?? '';
  if (status !== 'ok' && status !== 'unknown')
    return `${outcome}; changed nothing${status === 'pending' ? ' yet' : ''}`;
  const content = extent ? EXTENT_WORDS[extent] : moved ? null : 'content not recorded';
  const what = moved ? `moved ${moved.direction} ${moved.path}` : verb;
  return [what, outcome, content].filter(Boolean).join(' · ');
}

function CallLine({ call }: { call: FileCall }): ReactNode {
  const { id, nth, name, status, startMs, extent, lines } = call;
  const inspector = useInspector();
  const isSelected = useView((view) => view.selected === id);
  const tooltip = useTooltip(<EventHover id={id} />);

  function openChange(): void {
    inspector.select(id);
    inspector.act({ name: 'openChange', id, nth });
  }

  return (
    <li className="file-call" aria-current={isSelected || undefined}>
      <button
        type="button"
        className="file-call-event"
        onClick={() => inspector.reveal(id)}
        {...tooltip.pointer}
        {...tooltip.focus}
      >
        <OutcomeIcon status={status} />
        <span className="ellipsis">{name}</span>{' '}
        {startMs !== null && <span className="file-figures muted">at {formatOffset(startMs)}</span>}
      </button>
      <span className="file-call-note muted">{noteOf(call)}</span>
      {lines && (
        <span className="file-figures">
          <span className="tone-good">+{formatCount(lines.added)}</span>
          {lines.removed !== null && <span className="tone-bad"> −{formatCount(lines.removed)}</span>}
        </span>
      )}
      {extent && (
        <LinkButton onClick={openChange}>
          <Icon name="diff" /> Open diff
        </LinkButton>
      )}
    </li>
  );
}
