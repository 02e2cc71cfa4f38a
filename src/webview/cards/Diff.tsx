import './Diff.css';
import { useMemo, type ReactNode } from 'react';
import { plural } from '../../core/display/units';
import type { EventId } from '../../core/model/values';
import type { Excerpt, TextEdit } from '../../core/views/types';
import { LinkButton } from '../controls/LinkButton';
import { useShowAll } from '../state/hooks';
import { joined } from '../text/excerpts';
import { Highlighted } from '../text/Highlighted';
import { Gap } from '../text/LongText';
import { editLines, patchLines, type DiffLine } from '../../core/rendering/diff-lines';

const FIRST_LINES = 40;
const EVERY_OCCURRENCE: DiffLine = { kind: 'heading', text: 'Every occurrence:' };
const SIGNS: Record<DiffLine['kind'], string> = { added: '+', removed: '−', same: '', heading: '' };

function DiffLines({ lines, language }: { lines: DiffLine[]; language?: string }): ReactNode {
  return (
    <div className="diff code">
      {lines.map((line, index) => (
        <div key={index} className={`diff-line diff-${line.kind}`}>
          <span className="diff-sign">{SIGNS[line.kind]}</span>
          <span>
            <Highlighted text={line.text} language={line.kind === 'heading' ? undefined : language} />
          </span>
        </div>
      ))}
    </div>
  );
}

interface Props {
  id: EventId;
  name: string;
  lines: DiffLine[];
  omitted: number;
  language?: string;
}

function LongDiff({ id, name, lines, omitted, language }: Props): ReactNode {
  const [all, setAll] = useShowAll(id, 'input', name);
  const hidden = all ? 0 : Math.max(0, lines.length - FIRST_LINES);
  return (
    <>
      <DiffLines lines={lines.slice(0, lines.length - hidden)} language={language} />
      {hidden > 0 && (
        <p className="gap">
          <LinkButton expanded={false} onClick={() => setAll(true)}>
            Show {plural(hidden, 'more line')}
          </LinkButton>
        </p>
      )}
      {hidden === 0 && omitted > 0 && <Gap id={id} part="input" omitted={omitted} />}
    </>
  );
}

export function EditDiff({
  id,
  index,
  edit,
  language,
}: {
  id: EventId;
  index: number;
  edit: TextEdit;
  language?: string;
}): ReactNode {
  const [before, after] = [joined(edit.before), joined(edit.after)];
  const changed = useMemo(() => editLines(before.head, after.head), [before.head, after.head]);
  const lines = edit.all ? [EVERY_OCCURRENCE, ...changed] : changed;
  const omitted = before.omitted + before.tail.length + after.omitted + after.tail.length;
  return <LongDiff id={id} name={`edit ${index}`} lines={lines} omitted={omitted} language={language} />;
}

export function PatchDiff({ id, patch }: { id: EventId; patch: Excerpt }): ReactNode {
  const { head, tail, omitted } = joined(patch);
  return <LongDiff id={id} name="patch" lines={patchLines(head)} omitted={omitted + tail.length} />;
}
