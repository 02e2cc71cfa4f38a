// What the user is asked before an export.
import path from 'node:path';
import * as vscode from 'vscode';
import type { ExportForm } from '../../core';
import { unpackedName } from '../../core/source/file-names';
import { asLabel } from '../display/escape';
import type { TraceHandle } from '../traces/trace-handle';
import { usualFolder } from '../workspace-paths';

export interface Choices {
  form: ExportForm;
  redact: boolean;
  target: vscode.Uri;
}

const FORMS = [
  {
    form: 'html',
    label: '$(browser) HTML',
    suffix: 'html',
    detail: 'One page with folds and durations, to read offline in any browser',
  },
  {
    form: 'markdown',
    label: '$(markdown) Markdown',
    suffix: 'md',
    detail: 'The transcript, for an issue, a review or another model',
  },
  {
    form: 'atif',
    label: '$(json) ATIF',
    suffix: 'atif.json',
    detail: 'A trajectory in the Agent Trajectory Interchange Format, for other tools',
  },
] as const;

const REDACTIONS = [
  {
    redact: true,
    label: '$(shield) Redact',
    description: 'recommended',
    detail: 'Mask keys, home-folder names and your own patterns, and leave out images',
  },
  {
    redact: false,
    label: '$(eye) Keep everything',
    detail: 'Any key or private path in the trace goes into the export',
  },
];

/** Not an agent's own log folder, where an export would be lost or taken for a log. */
function folderFor(uri: vscode.Uri): string {
  if (uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri)) return path.dirname(uri.fsPath);
  return usualFolder();
}

export async function askChoices({ name, uri }: TraceHandle): Promise<Choices | undefined> {
  const title = `Export ${asLabel(name, 60)}`;
  // An inspector that has only just opened may still take the focus.
  const chosen = await vscode.window.showQuickPick(FORMS, {
    title: `${title} (1/3)`,
    placeHolder: 'Pick a form',
    ignoreFocusOut: true,
  });
  if (!chosen) return undefined;
  const redaction = await vscode.window.showQuickPick(REDACTIONS, {
    title: `${title} (2/3)`,
    placeHolder: 'Redact it?',
    ignoreFocusOut: true,
  });
  if (!redaction) return undefined;
  const stem = path.parse(unpackedName(name)).name;
  const defaultUri = vscode.Uri.file(path.join(folderFor(uri), `${stem}.${chosen.suffix}`));
  const target = await vscode.window.showSaveDialog({ title: `${title} (3/3)`, saveLabel: 'Export', defaultUri });
  return target && { form: chosen.form, redact: redaction.redact, target };
}
