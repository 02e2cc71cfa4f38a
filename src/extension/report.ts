// Where failures go: a notification for what the user asked for, the log for work in the background.
import * as vscode from 'vscode';
import { asNotification } from './display/escape';
import { Cancelled, messageOf } from '../protocol/errors';

let log: vscode.LogOutputChannel | undefined;

export function logFailure(error: unknown): undefined {
  if (error instanceof Cancelled) return;
  log ??= vscode.window.createOutputChannel('Agent Trace', { log: true });
  log.error(messageOf(error));
}

export function showFailure(error: unknown): void {
  if (!(error instanceof Cancelled)) void vscode.window.showErrorMessage(asNotification(messageOf(error)));
}

export function inform(message: string): void {
  void vscode.window.showInformationMessage(asNotification(message));
}
