import './Prompts.css';
import { type ReactNode, useState } from 'react';
import { dotted } from '../../core/display/text';
import { formatCount, formatOffset, plural } from '../../core/display/units';
import { InlineError } from '../controls/Notice';
import { Pager } from '../controls/Pager';
import { stepThrough } from '../controls/step-through';
import { Tag } from '../controls/Tag';
import { useInspector, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { Drawer, DrawerButton } from './Drawer';

const PAGE = 200;

export function PromptsButton(): ReactNode {
  return <DrawerButton name="prompts" icon="list-ordered" />;
}

/** The user's prompts, as a table of contents. */
export function Prompts(): ReactNode {
  return (
    <Drawer name="prompts">
      <PromptList />
    </Drawer>
  );
}

function PromptList(): ReactNode {
  const inspector = useInspector();
  const selected = useView((view) => view.selected);
  const [offset, setOffset] = useState(0);
  const { data, error } = useQuery('prompts', { offset, limit: PAGE }, { keepPrevious: true });
  if (!data) return error !== null && <InlineError message={error} />;
  const { total, prompts } = data;
  if (total === 0) return <p className="muted">This trace records no prompt.</p>;
  const tabStop = prompts.find(({ id }) => id === selected) ?? prompts[0];

  return (
    <>
      <ol className="plain-list" onKeyDown={stepThrough}>
        {prompts.map(({ id, text, startMs, calls, abandoned }, index) => (
          <li key={id}>
            <button
              type="button"
              className="choice"
              data-selected={id === selected || undefined}
              tabIndex={id === tabStop?.id ? 0 : -1}
              title={text}
              onClick={() => inspector.reveal(id, { focus: false })}
            >
              <span className="prompt-number muted">{formatCount(offset + index + 1)}</span>{' '}
              <span className="ellipsis">{text}</span> {abandoned && <Tag text="rewound" />}
              <span className="prompt-figures muted">
                {dotted(calls > 0 && plural(calls, 'call'), startMs !== null && `at ${formatOffset(startMs)}`)}
              </span>
            </button>
          </li>
        ))}
      </ol>
      <Pager offset={offset} shown={prompts.length} total={total} size={PAGE} onTurn={setOffset} />
    </>
  );
}
