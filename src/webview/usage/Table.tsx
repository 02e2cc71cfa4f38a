import type { ReactNode } from 'react';
import { plural } from '../../core/display/units';
import type { EventId } from '../../core/model/values';
import type { Capped } from '../../core/views/usage/types';
import { Icon } from '../controls/Icon';
import { LinkButton } from '../controls/LinkButton';
import { Unknown } from '../controls/Unknown';
import { useInspector, useView } from '../state/hooks';

export interface Field<Row> {
  label: string;
  /** What the column is sorted by. A column in which no row has one is left out. */
  value: (row: Row) => number | null;
  text: (value: number, row: Row) => ReactNode;
  /** The event behind the figure, and what to call it. */
  link?: { to: (row: Row) => EventId | null; title: string };
}

interface Props<Row> {
  title: string;
  /** What a row is: "model". */
  noun: string;
  table: Capped<Row>;
  fields: Field<Row>[];
  /** The field to sort by until the user picks one. */
  sortedBy?: string;
  detail?: (row: Row) => string;
  children?: ReactNode;
}

/** Each row's name leads to where its work starts. A click on a heading sorts by it, largest first, then smallest. */
export function Table<Row extends { name: string; id: EventId | null }>(props: Props<Row>): ReactNode {
  const { title, noun, table, detail, children } = props;
  const inspector = useInspector();
  const sort = useView((view) => view.usage.sorts[noun]) ?? { by: props.sortedBy, ascending: false };
  if (table.rows.length === 0) return null;

  const fields = props.fields.filter(({ value }) => table.rows.some((row) => value(row) !== null));
  const absent = props.fields.filter((field) => !fields.includes(field)).map(({ label }) => label.toLowerCase());
  const sorted = fields.find(({ label }) => label === sort.by);
  const direction = sort.ascending ? 1 : -1;
  const rankOf = (row: Row): number => (sorted?.value(row) ?? direction * Number.MAX_VALUE) * direction;
  const rows = sorted ? table.rows.toSorted((a, b) => rankOf(a) - rankOf(b)) : table.rows;

  function sortBy(by: string): void {
    const next = { by, ascending: sort.by === by && !sort.ascending };
    inspector.updatePart('usage', { sorts: { ...inspector.view.value.usage.sorts, [noun]: next } });
  }

  function linked(content: ReactNode, id: EventId | null, linkTitle: string): ReactNode {
    if (id === null) return content;
    return (
      <LinkButton title={linkTitle} onClick={() => inspector.reveal(id)}>
        {content}
      </LinkButton>
    );
  }

  function cell({ value, text, link }: Field<Row>, row: Row): ReactNode {
    const known = value(row);
    return known === null ? <Unknown /> : linked(text(known, row), link?.to(row) ?? null, link?.title ?? '');
  }

  return (
    <section>
      <h2 className="caption">{title}</h2>
      <div className="usage-table">
        <table aria-label={title}>
          <thead>
            <tr>
              <th scope="col">{noun}</th>
              {fields.map((field) => (
                <th
                  key={field.label}
                  scope="col"
                  aria-sort={field !== sorted ? undefined : sort.ascending ? 'ascending' : 'descending'}
                >
                  <button type="button" onClick={() => sortBy(field.label)}>
                    {field === sorted && <Icon name={sort.ascending ? 'arrow-up' : 'arrow-down'} />} {field.label}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={`${row.id} ${row.name}`}>
                <th scope="row">
                  <div className="ellipsis" title={`${row.name} ${detail?.(row) ?? ''}`.trim()}>
                    {linked(row.name, row.id, `Go to the start of the work of ${row.name}`)}{' '}
                    <span className="muted">{detail?.(row)}</span>
                  </div>
                </th>
                {fields.map((field) => (
                  <td key={field.label}>{cell(field, row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="aside">
        {table.omitted > 0 && `${plural(table.omitted, `smaller ${noun} is`, `smaller ${noun}s are`)} not listed. `}
        {children} {absent.length > 0 && `Not recorded: ${absent.join(', ')}.`}
      </p>
    </section>
  );
}
