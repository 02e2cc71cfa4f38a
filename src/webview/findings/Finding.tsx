import './Finding.css';
import { useState, type ReactNode } from 'react';
import type { EventId, FindingView, Location } from '../../core';
import { inert, oneLine } from '../../core/display/text';
import { Facts } from '../controls/Facts';
import { Icon, SeverityIcon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { useInspector, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';

export function lineLabel(location: Location): string {
  return `line ${location.line}`;
}

/** A finding. On its event the selected one explains its rule; in a list its message leads to the event. */
export function Finding({ finding, listed = false }: { finding: FindingView; listed?: boolean }): ReactNode {
  const inspector = useInspector();
  const { key, event, severity } = finding;
  const selected = useView((view) => view.selectedFinding === key);
  const leads = listed && event !== null;
  const [choice, setChoice] = useState<boolean | null>(null);
  const explained = choice ?? (selected && !leads);
  const message = inert(finding.message);

  return (
    <li className={`with-icon finding finding-${severity}`} data-selected={selected || undefined}>
      <SeverityIcon severity={severity} />
      <div>
        <div className="finding-line">
          {leads ? (
            <button
              type="button"
              className="finding-message"
              onClick={() => inspector.reveal(event, { findingKey: key })}
            >
              {message}
            </button>
          ) : (
            <span className="finding-message">{message}</span>
          )}
          <span className="finding-links">
            <LinkButton expanded={explained} title="Explain this rule" onClick={() => setChoice(!explained)}>
              {oneLine(finding.rule)}
            </LinkButton>
            <LinkButton
              title="Show in the source"
              onClick={() => inspector.act({ name: 'showSource', id: event, findingKey: key })}
            >
              {lineLabel(finding.location)}
            </LinkButton>
          </span>
        </div>
        {!leads && finding.related.map((related, index) => <Related key={index} related={related} from={event} />)}
        <Remedies finding={finding} />
        {explained && <RuleExplanation rule={finding.rule} />}
      </div>
    </li>
  );
}

function Related({ related, from }: { related: FindingView['related'][number]; from: EventId | null }): ReactNode {
  const inspector = useInspector();
  const { message, event, location } = related;
  // Another place in the same event can be seen only in the source.
  const follow = (): void =>
    event === null || event === from ? inspector.act({ name: 'openLocation', location }) : inspector.reveal(event);
  return (
    <p className="finding-related">
      <LinkButton onClick={follow}>
        {inert(message)} ({lineLabel(location)})
      </LinkButton>
    </p>
  );
}

function Remedies({ finding: { fix, key, location } }: { finding: FindingView }): ReactNode {
  const inspector = useInspector();
  if (!fix) return null;
  return (
    <p className="finding-remedies">
      <LinkButton
        title="Review all the fixes, and save a mended copy"
        onClick={() => inspector.act({ name: 'repair', path: location.path })}
      >
        <Icon name="wrench" /> Repair Trace…
      </LinkButton>
      {fix.isTextEdit && (
        <LinkButton
          title="Make this fix in the source, as an unsaved edit"
          onClick={() => inspector.act({ name: 'fix', findingKey: key })}
        >
          <Icon name="lightbulb" /> {oneLine(fix.title)}
        </LinkButton>
      )}
    </p>
  );
}

function RuleExplanation({ rule }: { rule: string }): ReactNode {
  const { data: help, error } = useQuery('ruleHelp', { rule });
  if (help === undefined) return error && <InlineError message={error} />;
  return (
    <div className="finding-help">
      {help === null ? (
        <p className="muted">This rule has no further explanation.</p>
      ) : (
        <Facts
          facts={[
            { label: 'Meaning', value: help.meaning },
            { label: 'Usual cause', value: help.cause },
            { label: 'What to do', value: help.fix },
          ]}
        />
      )}
    </div>
  );
}
