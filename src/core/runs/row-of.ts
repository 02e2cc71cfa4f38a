// One checked run as a row.
import { posix, win32 } from 'node:path';
import { positionOf } from '../analysis/location';
import { firstRequest } from '../analysis/request';
import { clockTimeOf } from '../analysis/time/clock-time';
import { workingFolderIn } from '../catalog/working-folder';
import { oneLine } from '../display/text';
import { FORMATS } from '../formats';
import { groupBy } from '../lists';
import { readBody } from '../model/body';
import { epochMs } from '../model/clock';
import type { Call, TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import { isFailure } from '../model/values';
import { maskSecrets } from '../secrets/masking';
import { runInSlices } from '../slices';
import { isLoss } from '../source/damage';
import { countProblems } from '../views/findings';
import type { Inspection } from '../views/inspection';
import { type RunSurvey, survey } from '../views/overview';
import { shownRun } from '../views/runs';
import { summaryOf } from '../views/summary';
import { failureMessage, MESSAGE_CHARS, patternOf } from './failure-message';
import { keyFrom } from './folding/hashes';
import type { Step } from './folding/history';
import type { ChangedFile, FailedCall, RunRow, Spot, ToolCount } from './table/row';

const PROMPT_CHARS = 200;
/** Enough for any secret that starts in the part that is kept. */
const MASKED_CHARS = 8000;

/** It is copied through a buffer, because a slice of a long text would keep all of that text in memory. */
export function maskedLine(text: string, length?: number): string {
  return Buffer.from(oneLine(maskSecrets(text.trimStart().slice(0, MASKED_CHARS)), length)).toString();
}

export function spotOf({ files }: Trace, event: TraceEvent): Spot {
  const { file } = event.ref;
  return { ...(file === files[0] ? {} : { path: file.path }), ...positionOf(event) };
}

function mainModel({ rounds, main, models }: Trace): string | null {
  const own = rounds.filter(({ thread, model }) => thread === main && model !== null);
  const [most] = [...groupBy(own, ({ model }) => model)].sort(([, a], [, b]) => b.length - a.length);
  const model = most?.[0] ?? [...models][0];
  return model === undefined ? null : maskedLine(model);
}

function toolsOf(steps: readonly Step[]): ToolCount[] {
  const byName = groupBy(
    steps.flatMap(({ calls }) => calls),
    ({ name }) => name,
  );
  return [...byName].map(([name, own]) => ({
    name: maskedLine(name),
    calls: own.length,
    failed: own.filter(({ status }) => isFailure(status)).length,
  }));
}

export function whyFailed({ output, extra, status }: Call): string {
  // Its result may be only the note that it was started.
  if (extra?.wasCutShort) return 'The sub-agent failed or was stopped';
  const said = failureMessage(readBody(output)) || extra?.badge;
  return maskedLine(said ?? (status === 'denied' ? 'Denied' : 'No message was recorded'), MESSAGE_CHARS);
}

function failuresOf(trace: Trace, steps: readonly Step[]): FailedCall[] {
  return steps.flatMap(({ calls }, step) =>
    calls
      .filter(({ status }) => isFailure(status))
      .map((call) => {
        const message = whyFailed(call);
        return { tool: maskedLine(call.name), message, pattern: patternOf(message), step, ...spotOf(trace, call) };
      }),
  );
}

function changedFiles(trace: Trace, changes: RunSurvey['changes']): ChangedFile[] {
  const firsts = new Map<string, TraceEvent>();
  for (const [call, files] of changes) for (const file of files) if (!firsts.has(file)) firsts.set(file, call);
  const discovery = FORMATS.find(({ id }) => id === trace.format)?.discovery;
  const isRelative = (file: string): boolean => !win32.isAbsolute(file);
  const folder =
    discovery && [...firsts.keys()].some(isRelative) && workingFolderIn(trace.files[0]?.path ?? '', discovery);
  return [...firsts].map(([file, call]) => ({
    file: maskedLine(folder && isRelative(file) ? posix.join(folder, file) : file, 1000),
    ...spotOf(trace, call),
  }));
}

export async function rowOf(
  inspection: Inspection,
  steps: readonly Step[],
  file: Pick<RunRow, 'key' | 'path' | 'modifiedMs'>,
): Promise<RunRow> {
  const { trace, check } = inspection;
  const summary = summaryOf(trace, inspection.pricing);
  const { highlights, changes } = await runInSlices(survey(inspection));
  const [top] = highlights;
  const request = firstRequest(trace)?.text;
  const run = shownRun(trace);
  const name = request ?? trace.title ?? run?.label;
  const { error, warning } = countProblems(check.findings);
  return {
    ...file,
    ...summary,
    title: trace.title === null ? null : maskedLine(trace.title),
    models: summary.models.map((model) => maskedLine(model)),
    traces: [],
    runId: run && maskedLine(run.id),
    prompt: name === undefined ? null : maskedLine(name, PROMPT_CHARS),
    taskKey: request === undefined ? null : keyFrom([request.trim()]),
    model: mainModel(trace),
    startedMs: epochMs(summary.startedAt),
    endedMs: clockTimeOf(trace, trace.lastAt),
    // In a file of several runs, what is lost may be of any of them.
    isTorn: trace.traceId === null && trace.damage.some(isLoss),
    errors: error,
    warnings: warning,
    highlight: top ? { kind: top.kind, text: maskedLine(top.text), at: spotOf(trace, top.event) } : null,
    tools: toolsOf(steps),
    failures: failuresOf(trace, steps),
    changed: changedFiles(trace, changes),
    copies: [],
    continues: null,
  };
}
