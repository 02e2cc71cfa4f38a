import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, it } from 'mocha';
import * as vscode from 'vscode';

describe('the trace languages', () => {
  it('are both registered', async () => {
    const ours = (await vscode.languages.getLanguages()).filter((id) => id.startsWith('agent-trace'));
    assert.deepEqual(ours.sort(), ['agent-trace-json', 'agent-trace-lines']);
  });

  it("keep the built-in JSON service's outline", async () => {
    await vscode.extensions.getExtension('vscode.json-language-features')?.activate();
    const { uri } = await vscode.workspace.openTextDocument({ language: 'agent-trace-json', content: '{"turns": []}' });
    let symbols: vscode.DocumentSymbol[] | undefined;
    // The JSON server starts in the background, and gives no sign when it is ready.
    for (let tries = 0; tries < 400 && !symbols?.length; tries++) {
      await delay(250);
      symbols = await vscode.commands.executeCommand('vscode.executeDocumentSymbolProvider', uri);
    }
    assert.equal(symbols?.[0]?.name, 'turns');
    await vscode.window.showTextDocument(uri);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  });
});
