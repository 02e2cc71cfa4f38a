import type { KeyboardEvent, ReactNode } from 'react';
import { ToolButton } from '../controls/ToolButton';
import { useInspector, useView } from '../state/hooks';
import type { ViewState } from '../state/view-state';

type Name = NonNullable<ViewState['drawer']>;

const TITLES: Record<Name, string> = { filter: 'Filter', prompts: 'Prompts' };

export function DrawerButton({ name, icon }: { name: Name; icon: string }): ReactNode {
  const inspector = useInspector();
  const isOpen = useView((view) => view.drawer === name);
  const toggle = (): void => inspector.view.update({ drawer: isOpen ? null : name });
  return <ToolButton icon={icon} label={TITLES[name]} expanded={isOpen} onClick={toggle} />;
}

/** What a toolbar button opens above the transcript. Its children are mounted only while it is open. */
export function Drawer({ name, children }: { name: Name; children: ReactNode }): ReactNode {
  const inspector = useInspector();
  const isOpen = useView((view) => view.drawer === name);

  function onKeyDown(event: KeyboardEvent): void {
    // An open dropdown takes the key first.
    if (event.key !== 'Escape' || event.defaultPrevented) return;
    inspector.view.update({ drawer: null });
    document.querySelector<HTMLElement>(`.tool-button[aria-label="${TITLES[name]}"]`)?.focus();
  }

  if (!isOpen) return null;
  return (
    <section className={`strip drawer-${name}`} aria-label={TITLES[name]} onKeyDown={onKeyDown}>
      {children}
    </section>
  );
}
