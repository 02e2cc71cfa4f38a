import './Diff.css';
import { useMemo, type ReactNode } from 'react';
import { plural } from '../../core/display/units';
import type { EventId } from '../../core/model/values';
import type { BodyPart, EditExcerpt, Excerpt } from '../../core/views/types';
import { LinkButton } from '../controls/LinkButton';
import { InlineError } from '../controls/Notice';
import { useShowAll } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { joined } from '../text/excerpts';
import { Highlighted } from '../text/Highlighted';
import { Gap } from '../text/LongText';
import { editLines, patchLines, patchText, type DiffLine } from '../../core/rendering/diff-lines';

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
  part: BodyPart;
  heading?: DiffLine;
  /** As far as the card has them. `omitted` characters follow, and are fetched with the rest. */
  lines: DiffLine[];
  omitted: number;
  language?: string;
}

function LongDiff({ id, part, heading, lines: first, omitted, language }: Props): ReactNode {
  const [all, setAll] = useShowAll(id, part);
  const { data: page, error } = useQuery('text', all && omitted > 0 ? { id, part, offset: 0 } : null);
  const lines = [...(heading ? [heading] : []), ...(page ? patchLines(page.text) : first)];
  const shown = all ? lines : lines.slice(0, FIRST_LINES);
  const hidden = lines.slice(shown.length);
  const left = page ? page.total - page.text.length : omitted && omitted + patchText(hidden).length;
  return (
    <>
      <DiffLines lines={shown} language={language} />
      {left > 0 && <Gap id={id} part={part} omitted={left} onShow={all ? undefined : () => setAll(true)} />}
      {left === 0 && hidden.length > 0 && (
        <p className="gap">
          <LinkButton expanded={false} onClick={() => setAll(true)}>
            Show {plural(hidden.length, 'more line')}
          </LinkButton>
        </p>
      )}
      {error && <InlineError message={error} />}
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
  edit: EditExcerpt;
  language?: string;
}): ReactNode {
  const [before, after] = [joined(edit.before), joined(edit.after)];
  const lines = useMemo(() => editLines(before.head, after.head), [before.head, after.head]);
  const heading = edit.all ? EVERY_OCCURRENCE : undefined;
  const omitted = before.omitted + before.tail.length + after.omitted + after.tail.length;
  return (
    <LongDiff id={id} part={`edit ${index}`} heading={heading} lines={lines} omitted={omitted} language={language} />
  );
}

export function PatchDiff({ id, patch }: { id: EventId; patch: Excerpt }): ReactNode {
  const { head, tail, omitted } = joined(patch);
  return <LongDiff id={id} part="content" lines={patchLines(head)} omitted={omitted + tail.length} />;
}
