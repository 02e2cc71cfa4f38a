import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, beforeEach, describe, it } from 'mocha';
import * as vscode from 'vscode';
import { failingCommit } from '../support/failing-commit';
import { resetEditor, run, tabs, tabsBecome, write } from '../support/integration/editor';

async function ask(name: string, input: object): Promise<string> {
  const { content } = await vscode.lm.invokeTool(`agentTrace_${name}`, { input, toolInvocationToken: undefined });
  return content.map((part) => (part as vscode.LanguageModelTextPart).value).join('');
}

async function copiedLink(): Promise<string> {
  await run('agentTrace.copyLink');
  return vscode.env.clipboard.readText();
}

describe("the chat's tools, and links to events", () => {
  const elsewhere = vscode.Uri.file(mkdtempSync(path.join(tmpdir(), 'elsewhere-')));
  beforeEach(resetEditor);
  after(() => rmSync(elsewhere.fsPath, { recursive: true }));

  it('reads a file of the workspace without opening it', async () => {
    const file = vscode.workspace.asRelativePath(write('run.jsonl', failingCommit()));
    assert.match(await ask('overview', { path: file }), /run\.jsonl:2 failure-streak/);
    assert.match(await ask('list_runs', { path: path.dirname(file) }), /\n1 run,/);
    assert.deepEqual(tabs(), []);
  });

  it('reveals an event, and then defaults to that trace and that event', async () => {
    await ask('reveal', { path: write('run.jsonl', failingCommit()).fsPath, line: 8 });
    await tabsBecome('inspector run.jsonl');
    assert.match(await ask('events', { around: 0 }), /Around \S*run\.jsonl:8\.\n.*--no-verify/);
    assert.match(await ask('search', { text: 'Try b' }), /run\.jsonl:4 Bash/);
  });

  it("copies a link that leads back to the event, in a sub-agent's file too", async () => {
    const agent = 'claude-code-session/subagents/agent-a7c41e09b2d5f3861.jsonl';
    await run('agentTrace.openLink', `vscode://any/event?path=samples/claude-code-session.jsonl&in=${agent}&line=2`);
    const link = await copiedLink();
    assert.match(link, new RegExp(`\\?path=samples/claude-code-session.jsonl&in=${agent}&line=2&column=\\d+$`));
    await ask('reveal', { line: 3 });
    assert.notEqual(await copiedLink(), link);
    await resetEditor();
    await run('agentTrace.openLink', link);
    await tabsBecome('inspector claude-code-session.jsonl');
    assert.equal(await copiedLink(), link);
  });

  it('opens no link to a file outside the workspace unasked', async () => {
    const outside = write('linked.jsonl', failingCommit(), elsewhere);
    await run('agentTrace.openLink', `vscode://any/event?path=${outside.path}&line=2`);
    assert.deepEqual(tabs(), []);
  });
});
