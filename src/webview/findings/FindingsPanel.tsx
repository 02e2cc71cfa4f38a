import './FindingsPanel.css';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { plural } from '../../core/display/units';
import { InlineError } from '../controls/Notice';
import { Pager } from '../controls/Pager';
import { useInspector, useIsLoading, useView } from '../state/hooks';
import type { Inspector } from '../state/inspector';
import { useQuery } from '../state/use-query';
import { Dropdown } from '../toolkit';
import { Finding } from './Finding';

const PAGE = 50;

type Order = 'severity' | 'file';
const ORDERS: { value: Order; label: string }[] = [
  { value: 'severity', label: 'Worst first' },
  { value: 'file', label: 'In file order' },
];

async function pageOf(inspector: Inspector, key: string, order: Order, signal: AbortSignal): Promise<number | null> {
  for (let offset = 0; ; offset += PAGE) {
    const { findings, total } = await inspector.query('findings', { offset, limit: PAGE, order }, signal);
    if (findings.some((finding) => finding.key === key)) return offset;
    if (offset + PAGE >= total) return null;
  }
}

/** Every finding of the trace, a page at a time. */
export function FindingsPanel(): ReactNode {
  const inspector = useInspector();
  const loading = useIsLoading();
  const [order, setOrder] = useState<Order>('severity');
  const [offset, setOffset] = useState(0);
  const { data: page, error } = useQuery('findings', { offset, limit: PAGE, order }, { keepPrevious: true });
  const list = useRef<HTMLUListElement>(null);

  // A finding without an event is shown nowhere else, so revealing it turns to its page.
  const sought = useView((view) => (view.selected === null ? view.selectedFinding : null));
  useEffect(() => {
    if (sought === null) return;
    const stop = new AbortController();
    pageOf(inspector, sought, order, stop.signal).then(
      (found) => setOffset(found ?? 0),
      () => undefined, // The list's own query reports the same failure.
    );
    return () => stop.abort();
  }, [inspector, sought, order]);

  const holdsSought = page?.findings.some((finding) => finding.key === sought);
  useEffect(() => {
    if (holdsSought) list.current?.querySelector('[data-selected]')?.scrollIntoView({ block: 'nearest' });
  }, [holdsSought, sought]);

  if (!page) return error && <InlineError message={error} />;
  if (loading) return <p className="muted">The rules run once the whole file is read.</p>;
  if (page.total === 0) return <p className="muted">No rule found anything to report in this trace.</p>;
  if (offset > 0 && offset >= page.total) setOffset(0);
  return (
    <>
      {page.total > 5 && (
        <div className="findings-controls">
          <span className="caption">{plural(page.total, 'finding')}</span>
          <Pager offset={offset} shown={page.findings.length} total={page.total} size={PAGE} onTurn={setOffset} />
          <Dropdown
            label="Order of findings"
            value={order}
            options={ORDERS}
            onChange={(next) => {
              setOrder(next);
              setOffset(0);
            }}
          />
        </div>
      )}
      <ul ref={list} className="findings-list plain-list">
        {page.findings.map((finding) => (
          <Finding key={finding.key} finding={finding} listed />
        ))}
      </ul>
    </>
  );
}
