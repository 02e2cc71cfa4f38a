import './CardBody.css';
import { Fragment, type ReactNode } from 'react';
import type { TodoItem } from '../../core/analysis/tools';
import { oneLine } from '../../core/display/text';
import type { EventId } from '../../core/model/values';
import type { BodyPart, Card, Detail, Excerpt } from '../../core/views/types';
import { Sections } from '../controls/Facts';
import { Icon, type Tone } from '../controls/Icon';
import { InlineError } from '../controls/Notice';
import { useToggle } from '../state/hooks';
import { useQuery } from '../state/use-query';
import { Fragments, FragmentsButton } from '../text/Fragments';
import { Highlighted, languageOfPath } from '../text/Highlighted';
import { Images } from '../text/Images';
import { LongCode, LongProse } from '../text/LongText';
import { Terminal } from '../text/Terminal';
import { EditDiff, PatchDiff } from './Diff';

/** A path this short fits the first line of all but a narrow card. */
const SHORT_PATH = 50;

interface Props {
  id: EventId;
  /** What the card's first line already says. */
  headline?: string;
  /** The heading over the output, and the sentence that stands in when there is none. */
  outputLabel?: string;
  noOutput?: string;
}

/** What an opened call or step shows: arguments in the shape of its tool, the result, and the format's own detail. */
export function CardBody({ id, headline, outputLabel = 'Result', noOutput }: Props): ReactNode {
  const { data: detail, error } = useQuery('detail', { id });
  if (!detail) return error && <InlineError message={error} />;
  return (
    <div className="card-body">
      <Input detail={detail} headline={headline} />
      {detail.output && (
        <div>
          <p className="caption">{detail.isReport ? 'Report' : outputLabel}</p>
          {detail.isReport ? (
            <>
              <LongProse id={id} part="output" excerpt={detail.output} lines={20} />
              <Images id={id} part="output" count={detail.output.images} />
            </>
          ) : (
            <Output id={id} part="output" excerpt={detail.output} />
          )}
        </div>
      )}
      {!detail.output && noOutput && <p className="muted">{noOutput}</p>}
      <Sections sections={detail.sections} />
    </div>
  );
}

export function Output({ id, part, excerpt }: { id: EventId; part: 'output' | 'body'; excerpt: Excerpt }): ReactNode {
  const isJson = /^\s*[[{]\s*["{[]/.test(excerpt.head);
  const draw = (text: string): ReactNode =>
    isJson ? <Highlighted text={text} language="json" /> : <Terminal text={text} />;
  return (
    <>
      {excerpt.head === '' && excerpt.images === 0 && <p className="muted">Empty.</p>}
      <LongCode id={id} part={part} excerpt={excerpt} draw={draw} />
      <Images id={id} part={part} count={excerpt.images} />
    </>
  );
}

function Input({ detail, headline }: { detail: Detail; headline?: string }): ReactNode {
  const { id, card, argumentFragments } = detail;
  const [fragmentsShown, showFragments] = useToggle(id, 'fragments');
  const isPathShown = card && 'path' in card && card.path === headline && headline.length <= SHORT_PATH;
  if ((!card || card.kind === 'plain') && detail.arguments.length === 0) return null;
  return (
    <div className="card-input" data-path-shown={isPathShown || undefined}>
      {card && <ToolInput id={id} card={card} />}
      {detail.arguments.length > 0 && (
        <dl className="facts">
          {detail.arguments.map(({ name, value }, index) => (
            <Fragment key={index}>
              <dt className="code">{oneLine(name)}</dt>
              <dd>
                <Code
                  id={id}
                  part={`argument ${index}`}
                  excerpt={value}
                  language={/^[[{]\n/.test(value.head) ? 'json' : undefined}
                />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      <FragmentsButton
        count={argumentFragments}
        shown={fragmentsShown}
        onToggle={() => showFragments(!fragmentsShown)}
      />
      {fragmentsShown && <Fragments id={id} />}
    </div>
  );
}

function Code({
  id,
  part = 'content',
  excerpt,
  language,
}: {
  id: EventId;
  part?: BodyPart;
  excerpt: Excerpt;
  language?: string;
}): ReactNode {
  return (
    <LongCode id={id} part={part} excerpt={excerpt} draw={(text) => <Highlighted text={text} language={language} />} />
  );
}

function ToolInput({ id, card }: { id: EventId; card: Card }): ReactNode {
  switch (card.kind) {
    case 'shell':
      return (
        <div className="with-icon">
          <Icon name="terminal" tone="muted" label="Command" />
          <div>
            <Code id={id} excerpt={card.command} language={card.language} />
          </div>
        </div>
      );
    case 'edit':
      return (
        <div>
          <Path path={card.path} />
          {card.edits.map((edit, index) => (
            <EditDiff key={index} id={id} index={index} edit={edit} language={languageOfPath(card.path)} />
          ))}
        </div>
      );
    case 'patch':
      return (
        <div>
          <PatchDiff id={id} patch={card.patch} />
        </div>
      );
    case 'write':
      return (
        <div>
          <Path path={card.path} />
          <Code id={id} excerpt={card.content} language={languageOfPath(card.path)} />
        </div>
      );
    case 'read':
      return <Path path={card.path} />;
    case 'todo':
      return <Checklist items={card.items} />;
    case 'agent':
      return (
        <div>
          <p className="caption">Task</p>
          <LongProse id={id} part="content" excerpt={card.prompt} lines={10} />
        </div>
      );
    case 'raw':
      return (
        <div>
          <Code id={id} excerpt={card.text} />
        </div>
      );
    case 'plain':
      return null;
  }
}

function Path({ path }: { path: string }): ReactNode {
  return (
    <p className="with-icon card-path">
      <Icon name="file" tone="muted" label="File" />
      <span className="code">{oneLine(path, 1000)}</span>
    </p>
  );
}

const TODO_ICONS: Record<TodoItem['status'], { name: string; tone: Tone; label: string }> = {
  done: { name: 'pass-filled', tone: 'good', label: 'done' },
  active: { name: 'arrow-circle-right', tone: 'info', label: 'in progress' },
  pending: { name: 'circle-large', tone: 'muted', label: 'to do' },
};

function Checklist({ items }: { items: TodoItem[] }): ReactNode {
  if (items.length === 0) return <p className="muted">The list is empty.</p>;
  return (
    <ul className="checklist plain-list">
      {items.map((item, index) => (
        <li key={index} className={`with-icon todo-${item.status}`}>
          <Icon {...TODO_ICONS[item.status]} />
          <span>{oneLine(item.text, 1000)}</span>
        </li>
      ))}
    </ul>
  );
}
