import * as vscode from 'vscode';
import type { CopyRequest, EventId } from '../../core';
import { copyLink } from '../navigation/links';
import type { Services } from '../services';
import type { TraceHandle } from '../traces/trace-handle';

const STATUS_MS = 4000;
const FORMATS = [
  { format: 'markdown', name: 'Markdown', icon: 'markdown' },
  { format: 'json', name: 'JSON', icon: 'json' },
] as const;
const LINK = { label: 'Copy Link to Event', iconPath: new vscode.ThemeIcon('link'), request: null };

/** Asks in which form, and copies the event. */
export async function copyEvent(services: Services, trace: TraceHandle, id: EventId): Promise<void> {
  const subjects = await trace.query('copySubjects', { id });
  const choices = subjects.flatMap(({ words, nested }) =>
    FORMATS.map(({ format, name, icon }) => ({
      label: `Copy ${words} as ${name}`,
      iconPath: new vscode.ThemeIcon(icon),
      done: `Copied ${words} as ${name}.`,
      request: { id, format, nested } satisfies CopyRequest,
    })),
  );
  const choice = await vscode.window.showQuickPick([...choices, ...(trace.uri.scheme === 'file' ? [LINK] : [])], {
    placeHolder: 'Choose what to copy',
  });
  if (!choice) return;
  if (!choice.request) return copyLink(services, trace, id);
  await vscode.env.clipboard.writeText(await trace.call('copyText', choice.request));
  vscode.window.setStatusBarMessage(choice.done, STATUS_MS);
}
