import * as vscode from 'vscode';
import { command } from '../contributions';
import { reveal } from '../navigation/reveal';
import { inform } from '../report';
import type { Services } from '../services';

const QUESTION: vscode.InputBoxOptions = {
  title: 'Go to Provider Error',
  prompt: "Paste the provider's error message",
  placeHolder: 'messages.14: `tool_use` ids were found without `tool_result` blocks…',
  ignoreFocusOut: true,
};

async function goToNamedEvent(services: Services, argument: unknown): Promise<void> {
  const trace = services.active.require();
  const text = typeof argument === 'string' ? argument : await vscode.window.showInputBox(QUESTION);
  if (!text?.trim()) return;
  await trace.loaded();
  const named = await trace.query('providerError', { text });
  if (!named) return inform(`The message names no fault, id or message number that ${trace.name} holds.`);
  await reveal(services, trace, { id: named.id, location: named.location }, { in: 'current' });
  if (!named.isExact) inform('This log does not store the request, so the message was found by counting turns.');
}

export function providerError(services: Services): vscode.Disposable[] {
  return [command('goToProviderError', (text) => goToNamedEvent(services, text))];
}
