import * as vscode from 'vscode';
import type { EventId } from '../../core';
import { encodeToken } from '../navigation/tokens';
import type { TraceHandle } from '../traces/trace-handle';
import { hoverMarkdown } from './hover-markdown';

const REVEAL_COMMAND = 'agentTrace.revealInInspector';

/** The hover that the tree and the source share. Its link is the only command that it may run. */
export async function eventHover(trace: TraceHandle, id: EventId, signal: AbortSignal): Promise<vscode.MarkdownString> {
  const hover = await trace.query('hover', { id }, signal);
  const link = `command:${REVEAL_COMMAND}?${encodeURIComponent(JSON.stringify([encodeToken({ trace: trace.key, id })]))}`;
  const markdown = new vscode.MarkdownString(hoverMarkdown(hover, link), true);
  markdown.isTrusted = { enabledCommands: [REVEAL_COMMAND] };
  return markdown;
}
