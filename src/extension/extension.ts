import type * as vscode from 'vscode';
import { tracesView } from './catalog/traces';
import { chatTools } from './chat/tools';
import { checkAgainst } from './commands/check-against';
import { checkFolder } from './commands/check-folder';
import { clipboard } from './commands/clipboard';
import { mappingCommand } from './commands/create-mapping';
import { openCommands } from './commands/open';
import { providerError } from './commands/provider-error';
import { stepFindings } from './commands/step-findings';
import { exportCommand } from './export/command';
import { compareRuns } from './compare/compare';
import { inspectorEditor } from './inspector/editor';
import { eventLinks } from './navigation/links';
import { diagnostics } from './problems/diagnostics';
import { projectConfig } from './problems/project-config';
import { runsCommands } from './runs/commands';
import { repairCommands } from './repair/command';
import { quickFixes } from './repair/quick-fix';
import { createServices, type Feature } from './services';
import { caretSync } from './source/caret';
import { changes } from './source/changes';
import { extracts } from './source/extracts';
import { languageFeatures } from './source/language-features';
import { recognition } from './source/recognition';
import { backgroundTabs } from './traces/background-tabs';
import { following } from './traces/following';
import { invariantsTree } from './trees/invariants';
import { toolCallsTree } from './trees/tool-calls';

const FEATURES: Feature[] = [
  inspectorEditor,
  following,
  backgroundTabs,
  diagnostics,
  toolCallsTree,
  invariantsTree,
  tracesView,
  compareRuns,
  runsCommands,
  languageFeatures,
  caretSync,
  extracts,
  changes,
  openCommands,
  stepFindings,
  clipboard,
  projectConfig,
  mappingCommand,
  checkFolder,
  checkAgainst,
  providerError,
  exportCommand,
  quickFixes,
  repairCommands,
  eventLinks,
  chatTools,
  recognition,
];

export function activate(context: vscode.ExtensionContext): void {
  const services = createServices(context);
  for (const feature of FEATURES) context.subscriptions.push(...feature(services));
}
