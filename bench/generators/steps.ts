const START = Date.UTC(2026, 0, 5);

/** A synthetic Claude Code log with as many events as can be: step N is a round and its call `echo N`. */
export function* stepsLog(steps: number): Iterable<string> {
  let count = 0;
  const line = (type: string, message: object): string => {
    const ids = { parentUuid: count ? `r${count}` : null, uuid: `r${++count}`, sessionId: 'steps' };
    const timestamp = new Date(START + count * 700).toISOString();
    return `${JSON.stringify({ type, ...ids, timestamp, message: { role: type, ...message } })}\n`;
  };
  yield line('user', { content: 'Count.' });
  for (let step = 0; step < steps; step++) {
    const use = { type: 'tool_use', id: `c${step}`, name: 'Bash', input: { command: `echo ${step}` } };
    yield (
      line('assistant', { id: `m${step}`, model: 'example', content: [use], stop_reason: 'tool_use' }) +
      line('user', { content: [{ type: 'tool_result', tool_use_id: use.id, content: String(step) }] })
    );
  }
}
