// The unit tests' scratch folders lie in one, which is removed after their processes have ended.
// Windows can't remove a folder sooner: a test that reads a trace's text leaves its file open.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    scratchRoot: string;
  }
}

export default function setup(project: TestProject): () => void {
  // By its real path: macOS links to the temporary folder, and Windows shortens its name.
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'agent-trace-')));
  project.provide('scratchRoot', root);
  return () => rmSync(root, { recursive: true, force: true });
}
