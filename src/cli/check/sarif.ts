import { pathToFileURL } from 'node:url';
import type { Message, PhysicalLocation, Result, Run } from 'sarif';
import { version } from '../../../package.json';
import {
  type FileReport,
  type FindingReport,
  jsonPieces,
  lazyList,
  lazyObject,
  type Location,
  RULES,
} from '../../core';
import { repositoryPath } from './paths';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const;

/** In a SARIF message, braces mark placeholders and brackets mark links. */
function messageOf(text: string): Message {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/[\\[\]]/g, '\\$&') };
}

function physicalLocationOf({ path, line, column, endLine, endColumn }: Location): PhysicalLocation {
  const uri = repositoryPath(path)?.split('/').map(encodeURIComponent).join('/') ?? pathToFileURL(path).href;
  return { artifactLocation: { uri }, region: { startLine: line, startColumn: column, endLine, endColumn } };
}

function resultOf({ path, finding }: { path: string; finding: FindingReport }): Result {
  return {
    ruleId: finding.rule,
    ruleIndex: RULES.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [{ physicalLocation: physicalLocationOf({ ...finding, path }) }],
    relatedLocations: finding.related.map((other, index) => ({
      id: index + 1,
      physicalLocation: physicalLocationOf(other),
      message: messageOf(other.message),
    })),
  };
}

export function sarifPieces(files: readonly FileReport[]): Iterable<string> {
  const rules = RULES.map(({ id, severity, label, help }) => ({
    id,
    shortDescription: { text: label },
    fullDescription: { text: help.meaning },
    help: { text: `Usual cause: ${help.cause}\nFix: ${help.fix}` },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const findings = files.flatMap(({ path, findings }) => findings.map((finding) => ({ path, finding })));
  const run: Run = { tool: { driver: { name: 'agent-trace', version, rules } }, columnKind: 'utf16CodeUnits' };
  const runs = lazyList([run], (each) => lazyObject({ ...each, results: lazyList(findings, resultOf) }));
  return jsonPieces(lazyObject({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs }));
}
