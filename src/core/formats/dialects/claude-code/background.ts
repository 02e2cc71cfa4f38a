import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { amend, type Call } from '../../../model/events';
import { numberOf } from '../../../source/json';
import { type Fields, fieldsOf, isAgentCall } from './records';
import type { Outcome } from './results';
import { inside } from './user-text';

/** What a notification, an update or a poll says of a task. */
interface TaskNews {
  callId?: unknown;
  taskId?: unknown;
  status: unknown;
  exitCode?: unknown;
  durationMs?: unknown;
}

interface Task {
  call: Call;
  badge: string;
  /** An agent's call lasts until the agent ends. A server that is left running is no tool time. */
  lastsUntilEnd: boolean;
  hasEnded: boolean;
}

const UNFINISHED = new Set(['pending', 'running', 'paused']);

/** The calls of one file whose work goes on after their result: agents, workflows and commands in the background. */
export class BackgroundTasks {
  private readonly callIds = new Map<unknown, unknown>();
  private readonly byCallId = new Map<unknown, Task>();
  /** A quick task can end before its call's result is written. */
  private readonly earlyEnds = new Map<unknown, TaskNews>();

  /** Some news name only the task. Returns the id of its call. */
  identify(taskId: unknown, callId: unknown): unknown {
    if (taskId && callId) this.callIds.set(taskId, callId);
    return callId ?? this.callIds.get(taskId);
  }

  has(callId: unknown): boolean {
    return this.byCallId.has(callId);
  }

  readResult(
    builder: Builder,
    call: Call,
    { goesOn, badge = 'background', durationMs }: Outcome,
    detail: Fields,
  ): void {
    const { callId } = call;
    // Without its detail, an agent's result may have been a launch.
    if (goesOn || (isAgentCall(call) && call.status === 'ok' && detail.status === undefined)) {
      this.identify(detail.agentId ?? detail.backgroundTaskId ?? detail.taskId, callId);
      this.byCallId.set(callId, { call, badge, lastsUntilEnd: durationMs === null || !goesOn, hasEnded: false });
    }
    const early = this.earlyEnds.get(callId);
    this.earlyEnds.delete(callId);
    if (early && goesOn) this.read(builder, early);

    if (call.name === 'TaskStop' || call.name === 'KillShell') {
      this.read(builder, { taskId: detail.task_id ?? detail.shell_id, status: 'stopped' });
    } else if (call.name === 'TaskOutput' || call.name === 'BashOutput') {
      const { task_id: taskId = detail.shellId, status, exitCode } = fieldsOf(detail.task ?? detail);
      this.read(builder, { taskId, status, exitCode });
    }
  }

  /** One message may hold several notifications. */
  readNotifications(builder: Builder, text: string): void {
    for (const part of text.split('</task-notification>')) {
      // The agent's own report may quote any tag.
      const tags = part.replace(/<result>[^]*<\/result>/, '');
      const [callId, taskId, status] = ['tool-use-id', 'task-id', 'status'].map((tag) => inside(tags, tag));
      this.read(builder, { callId, taskId, status, durationMs: inside(tags, 'duration_ms') });
    }
  }

  /** The first end counts: it is told several times, and an agent that is resumed ends again. */
  read(builder: Builder, news: TaskNews): void {
    const { status } = news;
    const [exitCode, durationMs] = [numberOf(news.exitCode), numberOf(news.durationMs)];
    const callId = this.identify(news.taskId, news.callId);
    if (!callId || typeof status !== 'string' || UNFINISHED.has(status)) return;
    const task = this.byCallId.get(callId);
    if (!task) return void this.earlyEnds.set(callId, news);

    const { call, lastsUntilEnd, hasEnded } = task;
    const { clock } = builder;
    if (lastsUntilEnd && durationMs !== undefined && call.basis !== 'measured') {
      clock.time(call, { durationMs, basis: 'measured' });
    } else if (lastsUntilEnd && !hasEnded && clock.now !== null && call.at !== null) {
      clock.time(call, { durationMs: clock.now - call.at, basis: 'elapsed' });
    }
    if (hasEnded) return;
    task.hasEnded = true;
    const wasStopped = status !== 'completed' && status !== 'failed';
    // To stop a server that was meant to run on is no failure.
    const isIntended = wasStopped && !lastsUntilEnd && call.status === 'ok';
    const ending = exitCode ? `exit ${exitCode}` : oneLine(status, 12);
    builder.setStatus(call, isIntended || ending === 'completed' ? 'ok' : 'error');
    amend(call, { badge: `${task.badge}, ${ending}`, wasCutShort: status !== 'completed' });
    builder.turn.subAgentEnded(call, status === 'completed' || status === 'failed' ? status : 'interrupted');
  }
}
