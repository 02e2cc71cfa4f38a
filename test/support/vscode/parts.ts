// The parts of the workbench that the extension fills: its trees, Problems and hovers.
import { expect, type Locator } from '@playwright/test';
import type { Workbench } from './workbench';

/** Opens the extension's side bar, and returns one of its trees. */
export async function traceTree(workbench: Workbench, name: 'Tool Calls' | 'Invariants' | 'Traces'): Promise<Locator> {
  const pane = workbench.page.locator('.pane', { has: workbench.page.getByRole('heading', { name }) });
  if (!(await pane.isVisible())) await workbench.page.getByRole('tab', { name: 'Agent Trace' }).click();
  await pane.waitFor();
  return pane;
}

/** Opens Problems, and returns the row that holds `text`. */
export async function problemRow(workbench: Workbench, text: string | RegExp): Promise<Locator> {
  const panel = workbench.page.locator('.markers-panel');
  if (!(await panel.isVisible())) await workbench.runCommand('Problems: Focus on Problems View');
  return panel.getByRole('treeitem').filter({ hasText: text }).first();
}

/** Rests the pointer on `target`, once, and returns the extension's hover. */
export async function hoverOver(workbench: Workbench, target: Locator): Promise<Locator> {
  const hover = workbench.page.locator('.monaco-hover:visible').filter({ hasText: 'Open in inspector' });
  await target.hover();
  await expect(hover).toBeVisible();
  return hover;
}

export function languageMode(workbench: Workbench): Locator {
  return workbench.page.locator('[id="status.editor.mode"]');
}

export function selectedEvent(workbench: Workbench, index = 0): Locator {
  return workbench.inspector(index).locator('[aria-current="true"]');
}

export function tabsOf(workbench: Workbench): Locator {
  return workbench.page.locator('.editor-group-container .tab');
}

export function caretPosition(workbench: Workbench): Locator {
  return workbench.page.locator('[id="status.editor.selection"]');
}

export function sourceLines(workbench: Workbench): Locator {
  return workbench.page.locator('.editor-instance .view-lines:visible');
}

/** Opens a trace and waits for its transcript. */
export async function openTrace(workbench: Workbench, file: string): Promise<void> {
  await workbench.openFile(file);
  await workbench.inspector().getByRole('feed').waitFor();
}
