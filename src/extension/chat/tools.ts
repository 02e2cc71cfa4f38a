// The MCP server's tools, for VS Code's chat. The chat calls them; the extension calls no model.
import path from 'node:path';
import * as vscode from 'vscode';
import type { ToolCall, ToolDefinition, ToolInput } from '../../core';
import { CHAT_TOOLS, chatToolName, toolDefinitions } from '../../core/tools/definitions';
import { signalOf } from '../cancellation';
import { asMarkdown } from '../display/escape';
import { revealLine } from '../navigation/reveal';
import type { Feature, Services } from '../services';
import { optionsOf } from '../traces/options';
import type { TraceHandle } from '../traces/trace-handle';
import { pathOf } from '../traces/uris';
import { inWorkspace, workspaceRoots } from '../workspace-paths';

interface Paths {
  path?: unknown;
  other?: unknown;
}

/** The open trace that is this file, or else one that has it as a sub-agent's. */
function openTraceOf({ traces }: Services, file: string): TraceHandle | undefined {
  const all = traces.all();
  return all.find(({ uri }) => pathOf(uri) === file) ?? all.find((trace) => trace.includes(vscode.Uri.file(file)));
}

function outsideOf(input: Paths): string[] {
  const given = [input.path, input.other].filter((each) => typeof each === 'string').map(inWorkspace);
  return given.flatMap((each) => (each.isInside ? [] : each.path));
}

async function answer(services: Services, call: ToolCall, signal: AbortSignal): Promise<string> {
  const { input } = call;
  const file = input.path === undefined ? undefined : inWorkspace(input.path).path;
  const shown =
    call.name === 'list_runs' ? undefined : file === undefined ? services.active.trace : openTraceOf(services, file);
  const roots = workspaceRoots();
  // A trace's sub-agents lie beside it.
  const allowed = outsideOf(input).map((each) => (call.name === 'list_runs' ? each : path.dirname(each)));
  const reading = optionsOf(shown?.uri ?? vscode.Uri.file(file ?? roots[0] ?? '/'));
  const isWhole = shown && (file ?? pathOf(shown.uri)) === pathOf(shown.uri);
  if (!isWhole) return services.sharedWorker.call('callTool', { call, options: { roots, allowed, reading } }, signal);

  await shown.loaded();
  const isOtherRun = 'trace' in input && input.trace !== undefined;
  const selected = file === undefined ? ((await services.selection.settled(shown))?.id ?? null) : null;
  const own = { ...call, input: { ...input, path: isOtherRun ? pathOf(shown.uri) : undefined } } as ToolCall;
  const options = { roots, allowed: [...allowed, pathOf(shown.uri)], reading };
  return shown.call('callTool', { call: own, options, selected }, signal);
}

async function revealEvent(
  services: Services,
  { path: given, trace: traceId, ...place }: ToolInput<'reveal'>,
): Promise<string> {
  const file = given === undefined ? undefined : inWorkspace(given).path;
  const uri =
    file === undefined ? services.active.require().uri : (openTraceOf(services, file)?.uri ?? vscode.Uri.file(file));
  await revealLine(services, uri, { ...place, path: file }, traceId, true);
  return 'The event is selected in the inspector.';
}

function toolOf(services: Services, name: (typeof CHAT_TOOLS)[number]): vscode.LanguageModelTool<Paths> {
  const definition = (): ToolDefinition => toolDefinitions(true)[name];
  return {
    prepareInvocation({ input }) {
      const { title } = definition();
      const unknown = outsideOf(input).filter((file) => !openTraceOf(services, file));
      if (unknown.length === 0) return { invocationMessage: title };
      const files = unknown.map((file) => asMarkdown(file, 1000)).join(' and ');
      const message = new vscode.MarkdownString(
        `${files} is outside the workspace. What is read of it goes to the model.`,
      );
      return { invocationMessage: title, confirmationMessages: { title: 'Read outside the workspace?', message } };
    },
    async invoke({ input: given }, token) {
      const { data: input, error } = definition().input.safeParse(given);
      if (!input) throw new Error(error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; '));

      const text = await (name === 'reveal'
        ? revealEvent(services, input as ToolInput<'reveal'>)
        : answer(services, { name, input } as ToolCall, signalOf(token)));
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    },
  };
}

export const chatTools: Feature = (services) => {
  // Some editors that are built on VS Code have no chat.
  const chat = (vscode as { lm?: Partial<typeof vscode.lm> }).lm;
  return CHAT_TOOLS.flatMap((name) => chat?.registerTool?.(chatToolName(name), toolOf(services, name)) ?? []);
};
