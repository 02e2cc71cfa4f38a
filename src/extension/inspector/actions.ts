// What the page can ask of the host. A new action is a schema in the protocol and a case here.
import * as vscode from 'vscode';
import type { Action } from '../../protocol/inspector';
import { createMapping } from '../commands/create-mapping';
import { PRICES_SETTING } from '../names';
import { openTraceFile } from '../navigation/open-editor';
import { findingByKey } from '../problems/findings';
import { rangeOf } from '../navigation/ranges';
import { targetOf } from '../navigation/selection';
import { showSource } from '../navigation/show-source';
import { applyFix } from '../repair/quick-fix';
import { showRunsIn } from '../runs/commands';
import type { Services } from '../services';
import { showChange, showRequests } from '../source/changes';
import { showExtract } from '../source/extracts';
import type { TraceHandle } from '../traces/trace-handle';
import { uriIn } from '../traces/uris';
import { copyEvent } from './copy-event';

export async function perform(services: Services, trace: TraceHandle, action: Action): Promise<void> {
  switch (action.name) {
    case 'showSource': {
      const finding = action.findingKey === undefined ? undefined : await findingByKey(trace, action.findingKey);
      return showSource(services, trace, finding ? targetOf(finding) : { id: action.id });
    }
    case 'openRecord':
      return showExtract(trace, action.id, 'record');
    case 'openText':
      return showExtract(trace, action.id, action.part);
    case 'openLocation':
      return openTraceFile(services, trace, action.location.path, {
        selection: services.caret.expect(rangeOf(action.location)),
      });
    case 'copy':
      return vscode.env.clipboard.writeText(action.text);
    case 'copyEvent':
      return copyEvent(services, trace, action.id);
    case 'openChange':
      return showChange(trace, action.id, action.nth);
    case 'compareRequests':
      return showRequests(trace, action.id);
    case 'pickTrace':
      return trace.reload({ traceId: action.traceId ?? undefined });
    case 'showRuns':
      return showRunsIn(services, [trace.uri]);
    case 'fix':
      return applyFix(services, trace, action.findingKey);
    case 'repair':
      return vscode.commands.executeCommand('agentTrace.repair', trace.uri, uriIn(trace.uri, action.path));
    case 'openPrices':
      return vscode.commands.executeCommand('workbench.action.openSettings', PRICES_SETTING);
    case 'createMapping':
      return createMapping(services, trace.uri);
    case 'reload':
      return trace.reload();
  }
}
