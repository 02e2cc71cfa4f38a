// The commands and context keys that package.json names.
import * as vscode from 'vscode';
import { showFailure } from './report';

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
