import { type ReactNode, useState } from 'react';
import { oneLine } from '../../core/display/text';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { Pager } from '../controls/Pager';
import { useRuns } from './runs';
import { useLatest } from './use-latest';

const PAGE = 100;

export function Skipped(): ReactNode {
  const runs = useRuns();
  const [offset, setOffset] = useState(0);
  const files = useLatest('skipped', { offset, limit: PAGE });
  if (!files) return null;
  return (
    <div className="runs-sheet skipped">
      <p className="muted">These files could not be read, so no figure on this page counts them.</p>
      <ul className="plain-list" aria-label="Files not read">
        {files.items.map(({ path, reason }, index) => (
          <li key={index} className="with-icon">
            <Icon name="warning" tone="warn" />
            <div>
              <LinkButton
                title="Open as text"
                onClick={() => void runs.act('openSkipped', { index: files.offset + index })}
              >
                {oneLine(path, 400)}
              </LinkButton>
              <p>{oneLine(reason, 600)}</p>
            </div>
          </li>
        ))}
      </ul>
      <Pager {...files} shown={files.items.length} size={PAGE} onTurn={setOffset} />
    </div>
  );
}
