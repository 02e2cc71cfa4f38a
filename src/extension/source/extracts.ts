// Read-only documents cut from a trace: an event's record, a whole body, or the text of a compressed file.
import * as vscode from 'vscode';
import type { BodyPart, EventId } from '../../core';
import { formatBytes, formatCount } from '../../core/display/units';
import { unpackedName } from '../../core/source/file-names';
import { EXTRACT_SCHEME, JSON_LANGUAGE } from '../names';
import { decodeToken, encodeToken, type Token } from '../navigation/tokens';
import type { Services } from '../services';
import { keepInspector } from '../tabs';
import { documentOf, inputOf } from '../traces/input';
import type { TraceHandle } from '../traces/trace-handle';
import { nameOf } from '../traces/uris';

/** A document crosses the host's thread in one piece, so its size is bounded. */
const EXTRACT_CHARS = 8_000_000;

const stale = new vscode.EventEmitter<vscode.Uri>();

function extractUri(title: string, token: Token): vscode.Uri {
  return vscode.Uri.from({ scheme: EXTRACT_SCHEME, path: `/${title}`, query: encodeToken(token) });
}

export function unpackedUri(file: vscode.Uri): vscode.Uri {
  return extractUri(unpackedName(nameOf(file)), { trace: file.toString() });
}

export async function showExtract(trace: TraceHandle, id: EventId, part: BodyPart): Promise<void> {
  const title = `${trace.name} · ${part} ${id}.${await trace.query('textExtension', { id, part })}`;
  const uri = extractUri(title, { trace: trace.key, id, part });
  // VS Code keeps a closed document for a while, and the id may name another event by now.
  if (documentOf(uri)) stale.fire(uri);
  const document = await vscode.workspace.openTextDocument(uri);
  if (part === 'record') await vscode.languages.setTextDocumentLanguage(document, JSON_LANGUAGE);
  await keepInspector(trace.uri);
  await vscode.window.showTextDocument(uri, { preview: true });
}

async function partOf(trace: TraceHandle, id: EventId, part: BodyPart): Promise<string> {
  const pageAt = (offset: number) => trace.query('text', { id, part, offset });
  // A tab restored with the window may ask for an event that has not been read yet.
  let page = await pageAt(0).catch(() => trace.loaded().then(() => pageAt(0)));
  let text = page.text;
  while (page.next !== null && text.length < EXTRACT_CHARS) text += (page = await pageAt(page.next)).text;
  return page.next === null ? text : `${text}\n… ${formatCount(page.total - text.length)} more characters in the file`;
}

async function unpack({ sharedWorker }: Services, uri: vscode.Uri): Promise<string> {
  const { text, restBytes } = await sharedWorker.call('unpack', { input: await inputOf(uri), limit: EXTRACT_CHARS });
  return restBytes === 0 ? text : `${text}\n… ${formatBytes(restBytes)} more in the file`;
}

function lenses(document: vscode.TextDocument): vscode.CodeLens[] {
  if (decodeToken(document.uri.query)?.id === undefined) return [];
  const lens = (title: string, command: string): vscode.CodeLens =>
    new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command, arguments: [document.uri.query] });
  return [
    lens('Open in inspector', 'agentTrace.revealInInspector'),
    lens('Show in the whole file', 'agentTrace.showWholeFile'),
  ];
}

export function extracts(services: Services): vscode.Disposable[] {
  return [
    vscode.workspace.registerTextDocumentContentProvider(EXTRACT_SCHEME, {
      onDidChange: stale.event,
      provideTextDocumentContent(uri) {
        const token = decodeToken(uri.query);
        if (!token) throw new Error('This address names no part of a trace.');
        const { id, part = 'record' } = token;
        const file = vscode.Uri.parse(token.trace);
        return id === undefined
          ? unpack(services, file)
          : services.traces.using(file, (trace) => partOf(trace, id, part));
      },
    }),
    vscode.languages.registerCodeLensProvider({ scheme: EXTRACT_SCHEME }, { provideCodeLenses: lenses }),
  ];
}
