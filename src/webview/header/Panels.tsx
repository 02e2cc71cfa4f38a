import './Panels.css';
import type { ReactNode } from 'react';
import { plural } from '../../core/display/units';
import { problemsText } from '../../core/display/words';
import { isDoubtful } from '../../core/model/values';
import type { HeaderData } from '../../core/views/types';
import { Boundary } from '../controls/Boundary';
import { Sections } from '../controls/Facts';
import { Icon, type Tone } from '../controls/Icon';
import { FindingsPanel } from '../findings/FindingsPanel';
import { InvariantsPanel, VERDICTS } from '../findings/InvariantsPanel';
import { useInspector, useIsLoading, useView } from '../state/hooks';
import type { PanelName } from '../state/view-state';

interface Panel {
  name: PanelName;
  title: string;
  label: string;
  icon: string;
  tone: Tone;
  content: ReactNode;
}

function problemsLook({ problems, summary }: HeaderData, loading: boolean): Pick<Panel, 'label' | 'icon' | 'tone'> {
  if (loading) return { label: 'not checked yet', icon: 'clock', tone: 'muted' };
  const isUnsure = isDoubtful(summary.reading);
  const label = problemsText(problems, isUnsure) + (problems.info ? `, ${plural(problems.info, 'note')}` : '');
  if (problems.error) return { label, icon: 'error', tone: 'bad' };
  if (problems.warning) return { label, icon: 'warning', tone: 'warn' };
  return isUnsure ? { label, icon: 'question', tone: 'muted' } : { label, icon: 'check', tone: 'good' };
}

function usePanels(header: HeaderData): Panel[] {
  const { invariants, sections } = header;
  const look = problemsLook(header, useIsLoading());
  const panels: Panel[] = [{ name: 'findings', title: 'Findings', ...look, content: <FindingsPanel /> }];

  // Green says that all of them held.
  const verdict = (['violated', 'not-evaluated', 'held'] as const).find((each) =>
    invariants.some((invariant) => invariant.verdict === each),
  );
  if (verdict) {
    const violated = invariants.filter((invariant) => invariant.verdict === 'violated').length;
    panels.push({
      name: 'invariants',
      title: 'Invariants',
      label: violated > 0 ? `${plural(violated, 'invariant')} violated` : plural(invariants.length, 'invariant'),
      ...VERDICTS[verdict],
      content: <InvariantsPanel invariants={invariants} />,
    });
  }
  if (sections.length > 0) {
    panels.push({
      name: 'about',
      title: 'About this trace',
      label: 'about',
      icon: 'info',
      tone: 'muted',
      content: <Sections sections={sections} />,
    });
  }
  return panels;
}

/** A trace that declares invariants is about them, so they start open. */
function useOpenPanel(): PanelName | null {
  return useView((view) => (view.panel === 'auto' ? 'invariants' : view.panel));
}

export function PanelButtons({ header }: { header: HeaderData }): ReactNode {
  const inspector = useInspector();
  const panels = usePanels(header);
  const open = useOpenPanel();
  return (
    <div className="panel-buttons">
      {panels.map(({ name, title, label, icon, tone }) => (
        <button
          key={name}
          type="button"
          title={title}
          aria-expanded={name === open}
          onClick={() => inspector.view.update({ panel: name === open ? null : name })}
        >
          <Icon name={icon} tone={tone} />
          {label}
          <Icon name={name === open ? 'chevron-up' : 'chevron-down'} tone="muted" />
        </button>
      ))}
    </div>
  );
}

/** The drawer that the buttons open: findings, declared invariants, or what the trace says about itself. */
export function OpenPanel({ header }: { header: HeaderData }): ReactNode {
  const open = useOpenPanel();
  const panel = usePanels(header).find(({ name }) => name === open);
  if (!panel) return null;
  return (
    <section key={panel.name} className="strip panel" aria-label={panel.title} tabIndex={0}>
      <Boundary what="This list" retryOn={header}>
        {panel.content}
      </Boundary>
    </section>
  );
}
