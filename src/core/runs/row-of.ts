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
import { hashOf, type Step } from './history';
import type { ChangedFile, FailedCall, RunRow, Spot, ToolCount } from './table/row';

const PROMPT_CHARS = 200;
/** Enough for any secret that starts in the part that is kept. */
const MASKED_CHARS = 8000;

/** A copy, too: a text cut from a longer one would keep all of that alive. */
export function shown(text: string, length?: number): string {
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
  return model === undefined ? null : shown(model);
}

function toolsOf(steps: readonly Step[]): ToolCount[] {
  const byName = groupBy(
    steps.flatMap(({ calls }) => calls),
    ({ name }) => name,
  );
  return [...byName].map(([name, own]) => ({
    name: shown(name),
    calls: own.length,
    failed: own.filter(({ status }) => isFailure(status)).length,
  }));
}

/** Of a call that failed. */
export function messageOf({ output, extra, status }: Call): string {
  // Its result may be only the note that it was started.
  if (extra?.wasCutShort) return 'The sub-agent failed or was stopped';
  const said = failureMessage(readBody(output)) || extra?.badge;
  return shown(said ?? (status === 'denied' ? 'Denied' : 'No message was recorded'), MESSAGE_CHARS);
}

function failuresOf(trace: Trace, steps: readonly Step[]): FailedCall[] {
  return steps.flatMap(({ calls }, step) =>
    calls
      .filter(({ status }) => isFailure(status))
      .map((call) => {
        const message = messageOf(call);
        return { tool: shown(call.name), message, pattern: patternOf(message), step, ...spotOf(trace, call) };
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
    file: shown(folder && isRelative(file) ? posix.join(folder, file) : file, 1000),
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
    title: trace.title === null ? null : shown(trace.title),
    models: summary.models.map((model) => shown(model)),
    traces: [],
    runId: run && shown(run.id),
    prompt: name === undefined ? null : shown(name, PROMPT_CHARS),
    taskKey: request === undefined ? null : hashOf([request.trim()]),
    model: mainModel(trace),
    startedMs: epochMs(summary.startedAt),
    endedMs: clockTimeOf(trace, trace.lastAt),
    // In a file of several runs, what is lost may be of any of them.
    isTorn: trace.traceId === null && trace.damage.some(isLoss),
    errors: error,
    warnings: warning,
    highlight: top ? { kind: top.kind, text: shown(top.text), at: spotOf(trace, top.event) } : null,
    tools: toolsOf(steps),
    failures: failuresOf(trace, steps),
    changed: changedFiles(trace, changes),
    copies: [],
    continues: null,
  };
}
