// The commands that move between a file, its inspector and its source.
import * as vscode from 'vscode';
import type { EventId } from '../../core';
import { command } from '../contributions';
import { EXTRACT_SCHEME } from '../names';
import { openInspector } from '../navigation/open-editor';
import { placeIn } from '../navigation/ranges';
import { reveal } from '../navigation/reveal';
import { showSource, showWholeFile } from '../navigation/show-source';
import { decodeToken } from '../navigation/tokens';
import type { Services } from '../services';
import { activeTab, editorsOf, textUriOf } from '../tabs';
import type { TraceHandle } from '../traces/trace-handle';
import { pickFile } from './pick';

/** The walkthrough's links name these. */
const SAMPLES = ['broken-run.json', 'eventful-session.jsonl', 'stuck-session.jsonl'] as const;

/** Runs `work` on the event that a link's token, or the URI of an extract, names. */
async function withEvent(
  { traces }: Services,
  argument: unknown,
  work: (trace: TraceHandle, id: EventId) => Promise<void>,
): Promise<void> {
  const source = argument ?? textUriOf(activeTab());
  const token = decodeToken(source instanceof vscode.Uri ? source.query : source);
  const id = token?.id;
  if (!token || id === undefined) throw new Error('This command needs an event of a trace.');
  const wasOpen = traces.get(token.trace) !== undefined;
  await traces.using(vscode.Uri.parse(token.trace), async (trace) => {
    if (!wasOpen) await trace.loaded();
    await work(trace, id);
  });
}

async function open(services: Services, argument: unknown): Promise<void> {
  const uri = argument instanceof vscode.Uri ? argument : (textUriOf(activeTab()) ?? (await pickFile('Open Trace')));
  if (!uri) return;
  const token = uri.scheme === EXTRACT_SCHEME ? decodeToken(uri.query) : undefined;
  if (token?.id !== undefined) return revealInInspector(services, uri);
  const [editor] = editorsOf(uri);
  const session = editor && services.sources.traceOf(uri);
  if (session && session.key !== uri.toString()) return revealInSession(services, session, editor);
  await openInspector(services, token ? vscode.Uri.parse(token.trace) : uri);
}

/** From the text of a sub-agent's file to the same place in its session. */
async function revealInSession(services: Services, session: TraceHandle, editor: vscode.TextEditor): Promise<void> {
  const event = await session.query('eventAt', placeIn(editor.document.uri, editor.selection.start));
  if (event) await reveal(services, session, { id: event.id }, { in: 'inspector' });
  else await openInspector(services, session.uri);
}

function revealInInspector(services: Services, argument: unknown): Promise<void> {
  return withEvent(services, argument, (trace, id) => reveal(services, trace, { id }, { in: 'inspector' }));
}

export function openCommands(services: Services): vscode.Disposable[] {
  const { active, context, selection } = services;
  return [
    command('open', (uri) => open(services, uri)),
    command('openFile', async () => {
      const uri = await pickFile('Open Trace');
      if (uri) await openInspector(services, uri);
    }),
    command('openSample', (name) => {
      const sample = SAMPLES.find((each) => each === name) ?? SAMPLES[0];
      return openInspector(services, vscode.Uri.joinPath(context.extensionUri, 'samples', sample));
    }),
    command('revealInInspector', (token) => revealInInspector(services, token)),
    command('showSource', async (uri) => {
      const trace = active.requireFor(uri);
      return showSource(services, trace, await selection.settled(trace));
    }),
    command('showWholeFile', (token) => withEvent(services, token, (trace, id) => showWholeFile(services, trace, id))),
    // The page takes Ctrl+F itself. This serves the palette, and the key while the focus is on the editor's tab.
    command('search', async () => {
      const { uri } = active.require();
      await openInspector(services, uri);
      services.inspectors.latest(uri)?.openSearch();
    }),
    command('reload', (uri) => active.requireFor(uri).reload()),
  ];
}
