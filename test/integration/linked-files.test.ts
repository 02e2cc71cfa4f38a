import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeEach, describe, it } from 'mocha';
import * as vscode from 'vscode';
import { LOG_START, logTurn } from '../support/editor-runs';
import {
  eventually,
  newFolder,
  positionOf,
  recognisedText,
  resetEditor,
  rowsBecome,
  rowsOf,
  run,
  tabsBecome,
  write,
} from '../support/integration/editor';

const AGENT = 'agent-a7c41e09b2d5f3861.jsonl';
const [SOUND, BROKEN] = ['"tool_use_id":"', '"tool_use_id":"X'];

/** Opens a copy of the sample session, in whose sub-agent's file the first result answers no call. */
async function openSession(): Promise<{ agent: vscode.Uri; mended: string }> {
  const folder = newFolder();
  cpSync(vscode.Uri.joinPath(folder, '../samples').fsPath, folder.fsPath, { recursive: true });
  const agent = vscode.Uri.joinPath(folder, 'claude-code-session/subagents', AGENT);
  const mended = readFileSync(agent.fsPath, 'utf8');
  writeFileSync(agent.fsPath, mended.replace(SOUND, BROKEN));
  await run('agentTrace.open', vscode.Uri.joinPath(folder, 'claude-code-session.jsonl'));
  await eventually(() => assert.notDeepEqual(rowsOf(agent), []));
  return { agent, mended };
}

async function showFault(agent: vscode.Uri): Promise<vscode.TextDocument> {
  await run('agentTrace.previousFinding');
  await run('agentTrace.showSource');
  return recognisedText(agent, 'agent-trace-lines');
}

describe("a sub-agent's file", () => {
  beforeEach(resetEditor);

  it('is followed while its session is hidden', async () => {
    const { agent, mended } = await openSession();
    await run('vscode.open', write('notes.txt', 'In front.'), { preview: false });
    writeFileSync(agent.fsPath, mended);
    await rowsBecome(agent);
  });

  it('is read with its unsaved edits, until they are undone', async () => {
    const { agent } = await openSession();
    const document = await showFault(agent);
    const stray = positionOf(document, BROKEN).translate(0, SOUND.length);
    await vscode.window.activeTextEditor!.edit((edit) => edit.delete(new vscode.Range(stray, stray.translate(0, 1))));
    await rowsBecome(agent);
    await run('workbench.action.files.revert');
    await eventually(() => assert.notDeepEqual(rowsOf(agent), []));
  });

  it('leads back to its session, by its hover and by Open in Inspector', async () => {
    const { agent } = await openSession();
    const position = positionOf(await showFault(agent), '"tool_use"');
    const [hover] = await run<vscode.Hover[]>('vscode.executeHoverProvider', agent, position);
    const link = /revealInInspector\?(\S+)/.exec((hover!.contents[0] as vscode.MarkdownString).value)![1]!;
    await run('agentTrace.open', agent);
    await run('agentTrace.revealInInspector', ...(JSON.parse(decodeURIComponent(link)) as string[]));
    await tabsBecome('inspector claude-code-session.jsonl', `text ${AGENT}`);
  });
});

describe('the selection', () => {
  beforeEach(resetEditor);

  it('stays on its event when lines are added above it', async () => {
    const faulty = logTurn(3, 'ls', 'done', 'toolu_none');
    const uri = write('run.jsonl', LOG_START + logTurn(1, 'pwd') + logTurn(2, 'id') + faulty);
    const lineOfSource = async (): Promise<string> => {
      await run('agentTrace.showSource');
      const editor = vscode.window.activeTextEditor!;
      return editor.document.lineAt(editor.selection.start).text;
    };
    await run('agentTrace.open', uri);
    await run('agentTrace.previousFinding');
    const selected = await lineOfSource();
    assert.match(selected, /toolu_none/);
    await run('workbench.action.closeActiveEditor');

    const longer = LOG_START + [4, 5, 1, 2].map((turn) => logTurn(turn, 'date')).join('') + faulty;
    writeFileSync(uri.fsPath, longer);
    await run('agentTrace.reload');
    await eventually(async () => {
      assert.equal(await lineOfSource(), selected);
      assert.equal(vscode.window.activeTextEditor!.document.getText(), longer);
    });
  });
});
