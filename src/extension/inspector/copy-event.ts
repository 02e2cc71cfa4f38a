import * as vscode from 'vscode';
import type { CopyRequest, EventId } from '../../core';
import type { Trace } from '../traces/trace';

const STATUS_MS = 4000;
const FORMATS = [
  { format: 'markdown', name: 'Markdown', icon: 'markdown' },
  { format: 'json', name: 'JSON', icon: 'json' },
] as const;

/** Asks in which form, and copies the event. */
export async function copyEvent(trace: Trace, id: EventId): Promise<void> {
  const subjects = await trace.query('copySubjects', { id });
  const choices = subjects.flatMap(({ words, nested }) =>
    FORMATS.map(({ format, name, icon }) => ({
      label: `Copy ${words} as ${name}`,
      iconPath: new vscode.ThemeIcon(icon),
      done: `Copied ${words} as ${name}.`,
      request: { id, format, nested } satisfies CopyRequest,
    })),
  );
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: 'Choose what to copy' });
  if (!choice) return;
  await vscode.env.clipboard.writeText(await trace.call('copyText', choice.request));
  vscode.window.setStatusBarMessage(choice.done, STATUS_MS);
}
