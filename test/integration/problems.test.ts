import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { beforeEach, describe, it } from 'mocha';
import * as vscode from 'vscode';
import { checkpoint, faultyCheckpoint, LOG_START, logTurn } from '../support/editor-runs';
import {
  eventually,
  newFolder,
  openAsText,
  resetEditor,
  rowsBecome,
  rowsOf,
  run,
  tabs,
  tabsBecome,
  write,
} from '../support/integration/editor';
import { withVirtualFile } from '../support/integration/virtual-file';

function selectedText(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection);
}

describe('findings', () => {
  beforeEach(resetEditor);

  it('lead to the inspector, or to the exact token while the text is open, never both', async () => {
    const uri = write('run.json', faultyCheckpoint());
    await run('agentTrace.open', uri);
    await rowsBecome(uri, 'agent-trace time-order');

    await run('agentTrace.showSource');
    const [row] = await rowsBecome(uri, 'file time-order');
    assert.equal((await vscode.workspace.openTextDocument(uri)).getText(row!.diagnostic.range), '-2600');

    await run('workbench.action.closeActiveEditor');
    await rowsBecome(uri, 'agent-trace time-order');
    await run('workbench.action.closeAllEditors');
    await rowsBecome(uri);
  });

  it('lead to the inspector while the text is in the background', async () => {
    const uri = write('run.json', faultyCheckpoint());
    await openAsText(uri);
    await rowsBecome(uri, 'file time-order');
    await run('agentTrace.open', uri);
    await rowsBecome(uri, 'agent-trace time-order');
  });

  it('leave no tab of their own behind', async () => {
    const uri = write('run.json', faultyCheckpoint());
    await run('agentTrace.open', uri);
    const [row] = await rowsBecome(uri, 'agent-trace time-order');
    await run('vscode.open', row!.uri);
    await tabsBecome('inspector run.json');
    // The selection is shared, so the source opens on what the row selected.
    await eventually(async () => {
      await run('agentTrace.showSource');
      assert.equal(selectedText(), '-2600');
    });
  });

  it('stay selected when Show Source, asked just before, ends later', async () => {
    const uri = write('run.json', faultyCheckpoint());
    await run('agentTrace.open', uri);
    await rowsBecome(uri, 'agent-trace time-order');
    await Promise.all([run('agentTrace.showSource'), run('agentTrace.nextFinding')]);
    await run('agentTrace.showSource');
    await eventually(() => assert.equal(selectedText(), '-2600'));
  });

  it('follow unsaved edits, and the file again after a revert', async () => {
    const uri = write('run.json', faultyCheckpoint());
    await openAsText(uri);
    const [row] = await rowsBecome(uri, 'file time-order');
    const edit = new vscode.WorkspaceEdit();
    edit.replace(uri, row!.diagnostic.range, '2600');
    await vscode.workspace.applyEdit(edit);
    await rowsBecome(uri);
    await run('workbench.action.files.revert');
    await rowsBecome(uri, 'file time-order');
  });

  it('follow a checkpoint that is replaced by a rename', async () => {
    const uri = write('run.json', faultyCheckpoint());
    await run('agentTrace.open', uri);
    await rowsBecome(uri, 'agent-trace time-order');
    writeFileSync(`${uri.fsPath}.partial`, checkpoint());
    renameSync(`${uri.fsPath}.partial`, uri.fsPath);
    await rowsBecome(uri);
  });

  it('follow a log that grows and is then truncated', async () => {
    const healthy = LOG_START + logTurn(1, 'ls');
    const uri = write('run.jsonl', healthy);
    await openAsText(uri, 'agent-trace-lines');
    appendFileSync(uri.fsPath, `{"type": broken}\n${logTurn(2, 'pwd')}`);
    await rowsBecome(uri, 'file invalid-json');
    writeFileSync(uri.fsPath, healthy);
    await rowsBecome(uri);
  });

  it('are cut to 500 rows and a count of the rest', async () => {
    const turns = Array.from({ length: 620 }, (_, index) =>
      logTurn(index + 1, `echo ${index}`, 'done', `lost_${index}`),
    );
    const uri = write('run.jsonl', LOG_START + turns.join(''));
    await run('agentTrace.open', uri);
    await eventually(() => assert.equal(rowsOf(uri).length, 501));
    assert.equal(rowsOf(uri).filter(({ diagnostic }) => diagnostic.message.startsWith('120 more findings')).length, 1);
  });

  it('are stepped through in the source, both ways and around the end', async () => {
    const uri = write('run.json', faultyCheckpoint().replace('"duration_ms": 420', '"duration_ms": -420'));
    await openAsText(uri);
    await rowsBecome(uri, 'file time-order', 'file time-order');
    for (const [command, expected] of [
      ['next', '-420'],
      ['next', '-2600'],
      ['next', '-420'],
      ['previous', '-2600'],
    ]) {
      await run(`agentTrace.${command}Finding`);
      await eventually(() => assert.equal(selectedText(), expected));
    }
  });

  it("sit on a sub-agent's log when the fault is there", async () => {
    const folder = newFolder();
    cpSync(vscode.Uri.joinPath(folder, '../samples').fsPath, folder.fsPath, { recursive: true });
    const logs = vscode.Uri.joinPath(folder, 'claude-code-session/subagents');
    const child = vscode.Uri.joinPath(
      logs,
      readdirSync(logs.fsPath).find((name) => name.endsWith('.jsonl'))!,
    );
    appendFileSync(child.fsPath, '{"type": broken}\n');
    await run('agentTrace.open', vscode.Uri.joinPath(folder, 'claude-code-session.jsonl'));
    const [row] = await rowsBecome(child, 'agent-trace invalid-json');
    await run('vscode.open', row!.uri);
    await tabsBecome('inspector claude-code-session.jsonl');

    // As text it is a trace of its own too, and the fault still has one row.
    await openAsText(child, 'agent-trace-lines');
    await rowsBecome(child, 'file invalid-json');
  });

  it('follow a file in a virtual file system', async () => {
    await withVirtualFile(faultyCheckpoint(), async (file) => {
      await run('agentTrace.open', file.uri);
      await rowsBecome(file.uri, 'agent-trace time-order');
      file.change(checkpoint());
      await rowsBecome(file.uri);
    });
  });

  it('never reopen an inspector that was closed while the trace was being read', async () => {
    await withVirtualFile(faultyCheckpoint(), async (file) => {
      await run('agentTrace.open', file.uri);
      const [row] = await rowsBecome(file.uri, 'agent-trace time-order');
      const finishRead = file.holdNextRead();
      const reloading = run('agentTrace.reload');
      await run('vscode.open', row!.uri);
      await tabsBecome('inspector run.json');
      await openAsText(file.uri);
      await run('workbench.action.closeOtherEditors');
      await tabsBecome('text run.json');

      finishRead();
      await reloading;
      await eventually(() => assert.equal(selectedText(), '-2600'));
      assert.deepEqual(tabs(), ['text run.json']);
    });
  });

  it('come for pasted text, with no file', async () => {
    await vscode.env.clipboard.writeText(faultyCheckpoint());
    await run('agentTrace.inspectClipboard');
    await tabsBecome('inspector Clipboard 1');
    await rowsBecome(vscode.Uri.file('/Clipboard 1'), 'agent-trace time-order');
  });

  it('come for an untitled document on request', async () => {
    const document = await vscode.workspace.openTextDocument({ content: faultyCheckpoint() });
    await vscode.window.showTextDocument(document);
    await run('agentTrace.open');
    await tabsBecome(`text ${document.uri.path}`, `inspector ${document.uri.path}`);
    await vscode.window.showTextDocument(document);
    await rowsBecome(document.uri, 'untitled time-order');
  });
});
