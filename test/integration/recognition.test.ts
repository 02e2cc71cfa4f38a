import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, it } from 'mocha';
import * as vscode from 'vscode';
import { checkpoint, LOG_START, logTurn } from '../support/editor-runs';
import {
  eventually,
  openAsText,
  recognisedText,
  resetEditor,
  run,
  tabs,
  tabsBecome,
  write,
} from '../support/integration/editor';

async function setOpen(mode: string | undefined): Promise<void> {
  await vscode.workspace.getConfiguration('agentTrace').update('open', mode, vscode.ConfigurationTarget.Global);
}

/** Opens a trace after the files under test: once it is taken over, they have had their turn. */
async function witness(): Promise<string> {
  await run('vscode.open', write('witness.json', checkpoint()), { preview: false });
  await eventually(() => assert.ok(tabs().includes('inspector witness.json')));
  return 'inspector witness.json';
}

describe('recognition', () => {
  beforeEach(resetEditor);
  afterEach(() => setOpen(undefined));

  for (const name of ['run.json', 'run.txt', 'run.log', 'run']) {
    it(`opens a trace named ${name} in the inspector`, async () => {
      await run('vscode.open', write(name, checkpoint()));
      await tabsBecome(`inspector ${name}`);
    });
  }

  it('puts a preview in the place of a preview, and keeps it when another preview opens from it', async () => {
    const previews = (): boolean[] => vscode.window.tabGroups.activeTabGroup.tabs.map((tab) => tab.isPreview);
    const packed = write('second.json.gz', gzipSync(checkpoint()));
    for (const uri of [write('first.json', checkpoint()), packed]) {
      await run('vscode.open', uri, { preview: true, preserveFocus: true });
      await tabsBecome(`inspector ${uri.path.split('/').at(-1)}`);
      assert.deepEqual(previews(), [true]);
    }
    await run('agentTrace.showSource');
    await eventually(() => assert.deepEqual(previews(), [false, true]));
  });

  it('looks again at a log that had only its first line', async () => {
    const uri = write('young.jsonl', '{"note":"session started"}\n');
    await run('vscode.open', uri, { preview: false });
    const other = await witness();
    await run('vscode.open', uri, { preview: false });
    await tabsBecome('text young.jsonl', other);
    appendFileSync(uri.fsPath, LOG_START + logTurn(1, 'ls'));
    await tabsBecome('inspector young.jsonl', other);
  });

  it('opens a gzipped log in the inspector', async () => {
    await run('vscode.open', write('run.jsonl.gz', gzipSync(LOG_START + logTurn(1, 'ls'))));
    await tabsBecome('inspector run.jsonl.gz');
  });

  it('leaves look-alikes as they are', async () => {
    const manifest = write('package.json', '{"name": "demo", "model": "x", "messages": {"hello": "Hello"}}');
    await run('vscode.open', manifest, { preview: false });
    await run('vscode.open', write('access.jsonl', '{"type": "user", "message": "signed in"}\n'), { preview: false });
    await tabsBecome('text package.json', 'text access.jsonl', await witness());
    assert.equal((await vscode.workspace.openTextDocument(manifest)).languageId, 'json');
  });

  it('leaves a diff editor and an untitled buffer alone', async () => {
    await run('vscode.diff', write('a.json', checkpoint()), write('b.json', checkpoint()), 'a-b', { preview: false });
    const untitled = await vscode.workspace.openTextDocument({ content: checkpoint() });
    await vscode.window.showTextDocument(untitled);
    await tabsBecome('diff', `text ${untitled.uri.path}`, await witness());
  });

  it('leaves a jump to a place in the text, and sets the language', async () => {
    await openAsText(write('run.json', checkpoint()));
    await openAsText(write('run.jsonl', LOG_START + logTurn(1, 'ls')), 'agent-trace-lines');
    await tabsBecome('text run.json', 'text run.jsonl');
  });

  it('stays in the text after Show Source, until that tab is closed', async () => {
    const uri = write('run.json', checkpoint());
    await run('vscode.open', uri);
    await tabsBecome('inspector run.json');
    await run('agentTrace.showSource');
    await recognisedText(uri);
    await tabsBecome('inspector run.json', 'text run.json');

    await resetEditor();
    await run('vscode.open', uri);
    await tabsBecome('inspector run.json');
  });

  it('stays in the text after Reopen With Text Editor', async () => {
    const uri = write('run.json', checkpoint());
    await run('vscode.open', uri);
    await tabsBecome('inspector run.json');
    await run('workbench.action.reopenTextEditor');
    await recognisedText(uri);
    await tabsBecome('text run.json');
  });

  it('waits for the command when set to onRequest', async () => {
    await setOpen('onRequest');
    const uri = write('run.json', checkpoint());
    await run('vscode.open', uri, { preview: false });
    await recognisedText(uri);
    await tabsBecome('text run.json');
    await run('agentTrace.open');
    await tabsBecome('text run.json', 'inspector run.json');
  });

  it('looks at no file when set to off', async () => {
    await setOpen('off');
    const ignored = write('ignored.json', checkpoint());
    await run('vscode.open', ignored, { preview: false });
    const requested = write('requested.json', checkpoint());
    await run('agentTrace.open', requested);
    await tabsBecome('text ignored.json', 'inspector requested.json');
    await run('agentTrace.showSource');
    await recognisedText(requested);
    assert.equal((await vscode.workspace.openTextDocument(ignored)).languageId, 'json');
  });
});
