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

/** Registers `agentTrace.NAME`. Anything can call a command, so its arguments are unknown. */
export function command(name: string, run: (...args: unknown[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`agentTrace.${name}`, async (...args: unknown[]) => {
    try {
      await run(...args);
    } catch (error) {
      showFailure(error);
    }
  });
}

export function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `agentTrace.${name}`, value);
}
