import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { beforeEach, describe, it } from 'mocha';
import * as vscode from 'vscode';
import { checkpoint, faultyCheckpoint } from '../support/editor-runs';
import {
  eventually,
  newFolder,
  openAsText,
  positionOf,
  resetEditor,
  rowsBecome,
  rowsOf,
  run,
  tabsBecome,
  write,
} from '../support/integration/editor';

const CONFIG = '.agent-trace.json';

function sample(name: string): string {
  return readFileSync(vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0]!.uri, name).fsPath, 'utf8');
}

describe('checking', () => {
  beforeEach(resetEditor);

  it('checks an open trace again when its config appears and goes', async () => {
    const folder = newFolder();
    const trace = write('run.json', checkpoint(), folder);
    await run('agentTrace.open', trace);
    const config = write(CONFIG, '{ "invariants": [{ "never": { "input": "deploy" } }] }', folder);
    const [row] = await rowsBecome(trace, 'agent-trace declared-invariant');
    assert.ok(
      row!.diagnostic.relatedInformation?.some(({ location }) => location.uri.toString() === config.toString()),
    );
    rmSync(config.fsPath);
    await rowsBecome(trace);
  });

  it("puts a config's mistake in that file, once, and follows unsaved edits", async () => {
    const folder = newFolder();
    const config = write(CONFIG, '// Budgets\n{ "invariants": [{ "max_tool_cals": 5 }] }', folder);
    await run('agentTrace.open', write('run.json', checkpoint(), folder));
    await rowsBecome(config, 'file invalid-invariant');

    const { document } = await vscode.window.showTextDocument(config);
    assert.equal(document.languageId, 'jsonc');
    const [row] = await rowsBecome(config, 'file invalid-invariant');
    assert.equal(document.getText(row!.diagnostic.range), '"max_tool_cals"');
    const edit = new vscode.WorkspaceEdit();
    edit.replace(config, row!.diagnostic.range, '"max_tool_calls"');
    await vscode.workspace.applyEdit(edit);
    await rowsBecome(config);
  });

  it('completes a config from its schema', async () => {
    const { document } = await vscode.window.showTextDocument(write(CONFIG, '{ "invariants": [{ }] }'));
    await eventually(async () => {
      const position = positionOf(document, '}]');
      const { items } = await run<vscode.CompletionList>(
        'vscode.executeCompletionItemProvider',
        document.uri,
        position,
      );
      assert.ok(items.some(({ label }) => label === 'max_cost_usd'));
    });
  });

  it('writes a starter config, and never over an existing one', async () => {
    const folder = newFolder();
    write('run.json', checkpoint(), folder);
    await run('agentTrace.createConfig', folder);
    assert.match(readFileSync(vscode.Uri.joinPath(folder, CONFIG).fsPath, 'utf8'), /"invariants"/);

    const own = write(CONFIG, '{}');
    await run('agentTrace.createConfig', vscode.Uri.joinPath(own, '..'));
    assert.equal(readFileSync(own.fsPath, 'utf8'), '{}');
    assert.equal(vscode.window.activeTextEditor?.document.uri.toString(), own.toString());
  });

  it('fills Problems from a folder, with rows that open their trace', async () => {
    const folder = newFolder();
    const faulty = write('deep/faulty.log', faultyCheckpoint(), folder);
    const quiet = [write('healthy.json', checkpoint(), folder), write('package.json', '{"name": 1', folder)];
    await run('agentTrace.checkFolder', folder);
    const [row] = await rowsBecome(faulty, 'agent-trace time-order');
    assert.deepEqual(quiet.flatMap(rowsOf), []);

    await run('vscode.open', row!.uri);
    await tabsBecome('inspector faulty.log');
    await run('workbench.action.closeAllEditors');
    await run('agentTrace.clearFolderResults');
    await rowsBecome(faulty);
  });

  it("keeps a folder's rows true as its files and its config change", async () => {
    const folder = newFolder();
    const [mended, removed, ruled] = ['a', 'b', 'c'].map((name) => write(`${name}.json`, faultyCheckpoint(), folder));
    await run('agentTrace.checkFolder', folder);
    await rowsBecome(ruled!, 'agent-trace time-order');

    write('a.json', checkpoint(), folder);
    rmSync(removed!.fsPath);
    await rowsBecome(mended!);
    await rowsBecome(removed!);
    assert.equal(rowsOf(ruled!).length, 1);
    write('.agent-trace.json', '{ "rules": { "time-order": "off" } }', folder);
    await rowsBecome(ruled!);
    await run('agentTrace.clearFolderResults');
  });

  it('drafts a mapping beside a home-made log, and follows it before it is saved', async () => {
    const folder = newFolder();
    const config = write('.agent-trace.json', '// Mine\n{}\n', folder);
    const records = [
      { event: 'tool_call', id: 'a', tool: 'dig', args: {} },
      { event: 'tool_result', id: 'b', result: 'sand' },
    ];
    const log = write('own.jsonl', records.map((record) => `${JSON.stringify(record)}\n`).join(''), folder);
    await run('agentTrace.createMapping', log);
    await rowsBecome(log, 'agent-trace orphan-result');

    const document = await vscode.workspace.openTextDocument(config);
    assert.match(document.getText(), /^\/\/ Mine\n[^]*"as": "result"/);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(
      config,
      new vscode.Range(0, 0, document.lineCount, 0),
      document.getText().replaceAll('"id": "id", ', ''),
    );
    await vscode.workspace.applyEdit(edit);
    await rowsBecome(log);
    assert.ok(document.isDirty);
    await document.save();
  });

  it('judges a conformance case by a run that is picked, until that run is gone', async () => {
    const script = write('case.json', sample('samples/formats/conformance/overloaded.case.json'));
    const golden = sample('samples/formats/conformance/overloaded.golden.jsonl');
    await run('agentTrace.open', script);
    const hasHazard = (): boolean => rowsOf(script).some(({ diagnostic }) => diagnostic.code === 'scripted-hazard');
    await eventually(() => assert.ok(hasHazard()));
    const recorded = write('recorded.jsonl', golden);
    await run('agentTrace.checkAgainst', recorded);
    await eventually(() => assert.ok(!hasHazard()));

    rmSync(recorded.fsPath);
    // The first reload says that the run is gone, and the second does without it.
    await run('agentTrace.reload');
    await run('agentTrace.reload');
    await eventually(() => assert.ok(hasHazard()));
  });

  it("goes to the event that a provider's error names", async () => {
    const document = await openAsText(write('run.json', checkpoint()));
    await run('agentTrace.goToProviderError', '`tool_use` ids were found without `tool_result` blocks: call_2');
    await eventually(() => assert.match(document.getText(vscode.window.activeTextEditor!.selection), /"call_2"/));
  });
});
