import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, it } from 'mocha';
import * as vscode from 'vscode';
import { checkpoint, faultyCheckpoint, FRAGMENTS, STEPS } from '../support/editor-runs';
import {
  eventually,
  openAsText,
  positionOf,
  resetEditor,
  rowsBecome,
  run,
  tabsBecome,
  write,
} from '../support/integration/editor';

async function hoverAt(document: vscode.TextDocument, text: string): Promise<vscode.MarkdownString> {
  const hovers = await run<vscode.Hover[]>('vscode.executeHoverProvider', document.uri, positionOf(document, text));
  const ours = hovers.flatMap((hover) => hover.contents as vscode.MarkdownString[]);
  const found = ours.find((content) => content.value.includes('Open in inspector'));
  assert.ok(found);
  return found;
}

function shownText(): Promise<vscode.TextDocument> {
  return eventually(() => {
    const document = vscode.window.activeTextEditor?.document;
    assert.equal(document?.uri.scheme, 'agent-trace-extract');
    return document;
  });
}

/** Selects the last call in the inspector, through the link in its hover. */
async function followHoverLink(document: vscode.TextDocument): Promise<void> {
  const { value } = await hoverAt(document, 'npm run deploy');
  const [, command, query] = /\(command:([\w.]+)\?(\S+)/.exec(value)!;
  await run(command!, ...(JSON.parse(decodeURIComponent(query!)) as unknown[]));
}

describe('the source text', () => {
  beforeEach(resetEditor);

  it("gives a call's timing on hover, and trusts only its own link", async () => {
    const hover = await hoverAt(await openAsText(write('run.json', checkpoint())), 'npm run lint');
    assert.match(hover.value, /420 ms/);
    assert.deepEqual(hover.isTrusted, { enabledCommands: ['agentTrace.revealInInspector'] });
  });

  it('gives the merged text on hovering a fragment', async () => {
    const hover = await hoverAt(await openAsText(write('run.json', checkpoint())), '"comes "');
    assert.ok(hover.value.replaceAll('\\', '').includes(FRAGMENTS.join('')));
  });

  it('follows an unsaved edit', async () => {
    const document = await openAsText(write('run.json', checkpoint()));
    const edit = new vscode.WorkspaceEdit();
    const faster = checkpoint([{ ...STEPS[0]!, durationMs: 333 }]);
    edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), faster);
    await vscode.workspace.applyEdit(edit);
    await eventually(async () => assert.match((await hoverAt(document, 'npm run lint')).value, /333 ms/));
    assert.ok(document.isDirty);
  });

  it('folds a run of fragments', async () => {
    const document = await openAsText(write('run.json', checkpoint()));
    const [first, last] = [positionOf(document, '"The "').line, positionOf(document, '"deploy."').line];
    await run('agentTrace.foldFragments');
    await eventually(() => {
      const editor = vscode.window.activeTextEditor!;
      editor.revealRange(new vscode.Range(last + 5, 0, last + 5, 0), vscode.TextEditorRevealType.InCenter);
      const visible = editor.visibleRanges;
      const shows = (line: number): boolean => visible.some((range) => range.contains(new vscode.Position(line, 0)));
      assert.deepEqual([first - 3, first, last, last + 5].map(shows), [true, false, false, true]);
    });
  });

  it("leads from a hover to the inspector, and back to the event's range", async () => {
    const document = await openAsText(write('run.json', checkpoint()));
    await followHoverLink(document);
    await tabsBecome('text run.json', 'inspector run.json');
    await run('agentTrace.showSource');
    const callLine = positionOf(document, '"call_3"').line;
    await eventually(() => assert.equal(vscode.window.activeTextEditor?.selection.start.line, callLine - 2));
  });

  it("shows an event's own record when its line is too long, and the file one step further", async () => {
    const oneLine = checkpoint([{ ...STEPS[0]!, command: 'x'.repeat(20_000) }, STEPS[2]!], 0);
    const document = await openAsText(write('run.json', oneLine));
    await followHoverLink(document);
    await run('agentTrace.showSource');
    const record = await shownText();
    assert.match(record.getText(), /\n +"command": "npm run deploy"/);
    assert.doesNotMatch(record.getText(), /xxx/);

    await run('agentTrace.showWholeFile');
    await eventually(() => {
      const editor = vscode.window.activeTextEditor;
      assert.equal(editor?.document.uri.toString(), document.uri.toString());
      assert.ok(oneLine.startsWith('{"type":"tool_use","id":"call_2"', editor.selection.start.character));
    });
  });

  it('shows a record of a gzipped file, and the unpacked text one step further', async () => {
    const uri = write('run.json.gz', gzipSync(faultyCheckpoint()));
    await run('agentTrace.open', uri);
    await rowsBecome(uri, 'agent-trace time-order');
    await run('agentTrace.showSource');
    assert.match((await shownText()).getText(), /Ship the release/);
    await run('agentTrace.showWholeFile');
    await eventually(async () => assert.equal((await shownText()).getText(), faultyCheckpoint()));
  });

  it('shows a finding that belongs to no event in the unpacked text of a gzipped file', async () => {
    const uri = write('totals.json.gz', gzipSync(checkpoint().replace('"input_tokens": 0', '"input_tokens": -5')));
    await run('agentTrace.open', uri);
    await rowsBecome(uri, 'agent-trace invalid-field');
    await run('agentTrace.nextFinding');
    await run('agentTrace.showSource');
    const document = await shownText();
    await eventually(() => assert.equal(document.getText(vscode.window.activeTextEditor?.selection), '-5'));
  });
});
