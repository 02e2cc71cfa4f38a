// Turns findings into the rows of Problems, and decides where a click on each one leads.
import { createHash } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';
import type { FindingView, Location, Severity } from '../../core';
import { CONFIG_NAME } from '../../core/config/discovery';
import { oneLine } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { FINDING_SCHEME } from '../names';
import { rangeOf } from '../navigation/ranges';
import { pathOf, uriIn } from '../traces/uris';
import type { FindingList } from './findings';

const MESSAGE_LENGTH = 600;

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

/** Where a row leads. Event ids change when a file is read again, so it names the finding. */
export interface RowLink {
  trace: vscode.Uri;
  location: Location;
  findingKey?: string;
  /** The index of one of the finding's related locations. */
  related?: number;
}

/**
 * Problems sorts rows of one severity by their URI, so the place comes first, padded.
 * A letter leads, because VS Code takes a fragment that starts with a digit for a line number and drops it.
 */
function fragmentOf({ trace, location, findingKey, related }: RowLink): string {
  const place = [location.line, location.column].map((part) => String(part).padStart(10, '0')).join('-');
  const name = JSON.stringify([trace.toString(), location.path, findingKey, related]);
  return `at-${place}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`;
}

/**
 * A row on a file's own URI opens the text at the token. A custom editor is never told the range of a clicked
 * row, so a row that should lead to the inspector gets a URI of its own, whose fragment names a link.
 */
export class ProblemRows {
  readonly byUri = new Map<string, { uri: vscode.Uri; diagnostics: vscode.Diagnostic[] }>();
  readonly links = new Map<string, RowLink>();
  private readonly seen = new Set<string>();

  constructor(private readonly leadsToText: (file: vscode.Uri, trace: vscode.Uri) => boolean) {}

  add(trace: vscode.Uri, { total, findings }: FindingList, skips?: (finding: FindingView) => boolean): void {
    for (const finding of findings) if (!skips?.(finding)) this.addFinding(trace, finding);
    if (total <= findings.length) return;
    const location = { path: pathOf(trace), line: 1, column: 1, endLine: 1, endColumn: 1 };
    const message = `${plural(total - findings.length, 'more finding')} not listed here. The inspector shows them all.`;
    this.put({ trace, location }, new vscode.Diagnostic(rangeOf(location), message, SEVERITIES.info));
  }

  private addFinding(trace: vscode.Uri, finding: FindingView): void {
    const { location, rule, key: findingKey } = finding;
    // A linked file or a config can belong to several traces, and each reports its faults.
    const identity = JSON.stringify([uriIn(trace, location.path).toString(), location, rule, finding.message]);
    if (this.seen.has(identity)) return;
    this.seen.add(identity);

    const message = oneLine(finding.message, MESSAGE_LENGTH);
    const diagnostic = new vscode.Diagnostic(rangeOf(location), message, SEVERITIES[finding.severity]);
    diagnostic.code = rule;
    diagnostic.relatedInformation = finding.related.map((other, related) => {
      const uri = this.uriOf({ trace, location: other.location, findingKey, related });
      const place = new vscode.Location(uri, rangeOf(other.location));
      return new vscode.DiagnosticRelatedInformation(place, oneLine(other.message, MESSAGE_LENGTH));
    });
    this.put({ trace, location, findingKey }, diagnostic);
  }

  private put(link: RowLink, diagnostic: vscode.Diagnostic): void {
    diagnostic.source = 'Agent Trace';
    const uri = this.uriOf(link);
    const entry = this.byUri.get(uri.toString()) ?? { uri, diagnostics: [] };
    entry.diagnostics.push(diagnostic);
    this.byUri.set(uri.toString(), entry);
  }

  private uriOf(link: RowLink): vscode.Uri {
    const file = uriIn(link.trace, link.location.path);
    if (this.leadsToText(file, link.trace) || path.posix.basename(file.path) === CONFIG_NAME) return file;
    const fragment = fragmentOf(link);
    this.links.set(fragment, link);
    return vscode.Uri.from({ scheme: FINDING_SCHEME, path: path.posix.join('/', file.path), fragment });
  }
}
