// VS Code restores a background tab without loading its editor, so its trace is opened here, for Problems.
import * as vscode from 'vscode';
import { FINDING_VIEW } from '../names';
import type { Services } from '../services';
import { allTabs, customUriOf, onDidChangeTabs } from '../tabs';
import { paced } from '../timing';
import { isStored } from './input';
import type { Lease } from './open-traces';

/** Keeps a trace open for as long as a tab stands for it. */
export function backgroundTabs({ traces, problems }: Services): vscode.Disposable[] {
  const leases = new Map<string, Lease>();

  function wanted(): vscode.Uri[] {
    return allTabs().flatMap((tab) => {
      // A click in Problems replaces a preview of the very trace that it is about to show.
      const row = customUriOf(tab, FINDING_VIEW);
      const uri = row ? problems.linkOf(row)?.trace : customUriOf(tab);
      return uri && isStored(uri) ? uri : [];
    });
  }

  // One after another, so that the trace in front does not compete with all the others.
  const openNext = paced(0, async () => {
    await Promise.all(traces.all().map((trace) => trace.loaded()));
    const uri = wanted().find((each) => !traces.get(each));
    if (!uri || isDisposed) return;
    leases.set(uri.toString(), traces.acquire(uri));
    openNext();
  });
  let isDisposed = false;

  function update(): void {
    const uris = new Map(wanted().map((uri) => [uri.toString(), uri]));
    for (const [key, lease] of leases) if (!uris.has(key) && leases.delete(key)) lease.dispose();
    for (const [key, uri] of uris) if (!leases.has(key) && traces.get(uri)) leases.set(key, traces.acquire(uri));
    openNext();
  }

  update();
  return [onDidChangeTabs(update), openNext, { dispose: () => (isDisposed = true) }];
}
