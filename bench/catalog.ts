// How long the Traces view's first page takes among 5,000 logs, beside the time that reading all their heads takes.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Catalog } from '../src/core/catalog/catalog';
import type { Scope } from '../src/core/catalog/views';
import { root } from '../scripts/lib/checkout';

export interface CatalogFigures {
  logs: number;
  projects: number;
  /** Rows on the first page. */
  listed: number;
  /** From nothing to the list of projects and the current one's first page. */
  firstPageMs: number;
  /** The same again, as the open view does to notice changes. */
  againMs: number;
  /** Listing every log, which the view never does at once. */
  allHeadsMs: number;
  /** `firstPageMs` over `allHeadsMs`. */
  ratio: number;
}

const PROJECTS = 25;
const PAGE_TRACES = 50;
/** More than the head by which a file is recognised. */
const LOG_BYTES = 80 * 1024;

/** Half are Codex's, the dearer case: its folders go by date, so each log has to be asked for its project. */
function writeLogs(home: string, count: number): void {
  const sample = (name: string): string => readFileSync(join(root, 'samples', name), 'utf8');
  const [claude, codex] = [sample('claude-code-session.jsonl'), sample('formats/codex.jsonl')];
  for (let index = 0; index < count; index++) {
    const project = `project-${index % PROJECTS}`;
    const [text, path] =
      index % 2 === 0
        ? [claude, join(home, '.claude', 'projects', project, `${index}.jsonl`)]
        : [codex, join(home, '.codex', 'sessions', '2026', '01', String(index % 28), `rollout-${index}.jsonl`)];
    const log = text.replace(/"cwd":"[^"]*"/g, () => `"cwd":${JSON.stringify(join(home, project))}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, log.repeat(Math.ceil(LOG_BYTES / log.length)));
  }
}

async function timed<T>(work: () => Promise<T>): Promise<[result: T, ms: number]> {
  const started = performance.now();
  return [await work(), performance.now() - started];
}

/** Writes about 400 MB to a scratch home, and removes it. */
export async function benchCatalog(logs = 5000): Promise<CatalogFigures> {
  const home = mkdtempSync(join(tmpdir(), 'agent-trace-bench-'));
  try {
    writeLogs(home, logs);
    const project = join(home, 'project-0');
    mkdirSync(project);
    const scope: Scope = { folders: [project], machine: { home, platform: process.platform, env: {} } };
    const catalog = new Catalog();
    const firstPage = async (): Promise<{ projects: number; listed: number }> => ({
      projects: (await catalog.survey(scope)).projects.length,
      listed: (await catalog.page({ scope, project, limit: PAGE_TRACES })).traces.length,
    });
    const [counts, firstPageMs] = await timed(firstPage);
    const [, againMs] = await timed(firstPage);
    const [all, allHeadsMs] = await timed(() => new Catalog().latest({ scope, limit: Infinity }));
    return { logs: all.length, ...counts, firstPageMs, againMs, allHeadsMs, ratio: firstPageMs / allHeadsMs };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
