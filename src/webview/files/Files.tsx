import { splitPath } from '../../core/display/paths';
import './Files.css';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { formatCount, plural } from '../../core/display/units';
import type { FileLine } from '../../core/views/files';
import { Chevron, Icon } from '../controls/Icon';
import { EmptyState } from '../controls/Notice';
import { Pager } from '../controls/Pager';
import { stepThrough } from '../controls/step-through';
import { Tag } from '../controls/Tag';
import { useInspector, useIsLoading, useView } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { FileCalls } from './FileCalls';

const PAGE = 100;
/** Changed files start open while that keeps the list short. */
const OPEN_UP_TO = 4;

/** Every path that a file tool was given, with its calls. */
export function Files(): ReactNode {
  const inspector = useInspector();
  const { offset, open } = useView((view) => view.files);
  const isLoading = useIsLoading();
  const { data, error } = useQuery('files', isLoading ? null : { offset, limit: PAGE }, { keepPrevious: true });
  const scroller = useRef<HTMLDivElement>(null);

  const hasData = data !== undefined;
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: inspector.view.value.files.scrollTop });
  }, [inspector, hasData, offset]);

  if (!data)
    return <EmptyState icon={error === null ? undefined : 'warning'} message={error ?? 'Reading the trace…'} />;
  const { total, changed, files } = data;
  if (total === 0)
    return (
      <EmptyState
        icon="files"
        message="This trace records no call that read, wrote, edited or patched a file by its path. What shell commands did to files is not tracked."
      />
    );

  return (
    <div
      ref={scroller}
      className="files"
      onScrollEnd={(event) => inspector.updatePart('files', { scrollTop: event.currentTarget.scrollTop })}
    >
      <header>
        <h2>
          {plural(total, 'path')}, {changed > 0 ? formatCount(changed) : 'none'} changed
        </h2>
        <p className="muted">Rebuilt from the trace alone. What shell commands did to files is not tracked.</p>
      </header>
      <ul className="plain-list" aria-label="Files" onKeyDown={stepThrough}>
        {files.map((line) => {
          const isOpen = open[line.path] ?? (total <= OPEN_UP_TO || (line.changes > 0 && changed <= OPEN_UP_TO));
          return (
            <File
              key={line.file}
              line={line}
              isOpen={isOpen}
              onToggle={() => inspector.updatePart('files', { open: { ...open, [line.path]: !isOpen } })}
            />
          );
        })}
      </ul>
      <Pager
        offset={offset}
        shown={files.length}
        total={total}
        size={PAGE}
        onTurn={(to) => inspector.updatePart('files', { offset: to, scrollTop: 0 })}
      />
    </div>
  );
}

function File({ line, isOpen, onToggle }: { line: FileLine; isOpen: boolean; onToggle: () => void }): ReactNode {
  const { file, path, reads, changes, unconfirmed, failures, calls } = line;
  const { folder, name } = splitPath(path);
  const others = calls - reads - changes - unconfirmed - failures;
  const figures = [
    changes > 0 && plural(changes, 'change'),
    unconfirmed > 0 && `${formatCount(unconfirmed)} unconfirmed`,
    reads > 0 && plural(reads, 'read'),
    others > 0 && `${formatCount(others)} without result`,
  ];
  return (
    <li className="file">
      <button type="button" className="file-line" aria-expanded={isOpen} title={path} onClick={onToggle}>
        <Chevron open={isOpen} />
        <Icon name={changes > 0 ? 'edit' : 'file'} tone={changes > 0 ? 'info' : 'muted'} />
        <span className="file-name ellipsis">{name}</span>{' '}
        <span className="file-folder muted ellipsis ellipsis-start">
          <bdi dir="ltr">{folder}</bdi>
        </span>{' '}
        {failures > 0 && <Tag text={`${formatCount(failures)} failed`} tone="bad" />}{' '}
        <span className="file-figures muted">{figures.filter(Boolean).join(' · ')}</span>
      </button>
      {isOpen && <FileCalls file={file} count={calls} />}
    </li>
  );
}
