import * as vscode from 'vscode';
import { CALL_STATUS_ICONS } from '../../core/display/words';
import type { CallStatus, Severity, Verdict } from '../../core';

const PASSED = 'testing.iconPassed';
const FAILED = 'problemsErrorIcon.foreground';
const WARNED = 'problemsWarningIcon.foreground';
const QUIET = 'descriptionForeground';

const STATUS_COLOURS: Partial<Record<CallStatus, string>> = {
  ok: PASSED,
  error: FAILED,
  denied: WARNED,
  unanswered: WARNED,
};

const icon = (name: string, colour: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));

export function statusIcon(status: CallStatus): vscode.ThemeIcon {
  return icon(CALL_STATUS_ICONS[status], STATUS_COLOURS[status] ?? QUIET);
}

export const VERDICT_ICONS: Record<Verdict, vscode.ThemeIcon> = {
  violated: icon('error', FAILED),
  held: icon('pass', PASSED),
  'not-evaluated': icon('circle-large', QUIET),
};

export const SEVERITY_ICONS: Record<Severity, vscode.ThemeIcon> = {
  error: icon('error', FAILED),
  warning: icon('warning', WARNED),
  info: icon('info', 'problemsInfoIcon.foreground'),
};
