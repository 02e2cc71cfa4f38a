import { Random } from './random';
import { Text } from './text';

const RESULT_LENGTH = 4000;
const ROUNDS_IN_A_TURN = 20;

/**
 * A healthy synthetic Claude Code log with nothing but rounds and their results of 4 kB. With no images, progress or
 * second copies, which are cheap to pass over, it has three times the events of the other for its size.
 */
export function* plainClaudeLog(bytes: number, seed = 5): Iterable<string> {
  const random = new Random(seed);
  const text = new Text(random);
  const session = { isSidechain: false, cwd: '/srv/harbour', sessionId: random.uuid(), version: '2.1.39' };
  let parentUuid: string | null = null;
  let now = Date.UTC(2026, 0, 5);
  let written = 0;
  const line = (type: string, message: object): string => {
    const [uuid, timestamp] = [random.uuid(), new Date((now += random.between(1, 900))).toISOString()];
    const record = `${JSON.stringify({ parentUuid, ...session, type, message: { role: type, ...message }, uuid, timestamp })}\n`;
    parentUuid = uuid;
    written += Buffer.byteLength(record);
    return record;
  };
  const respond = (round: number, stopReason: string, ...blocks: object[]): string => {
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: 1200,
      cache_read_input_tokens: 18_000 + 1200 * round,
      output_tokens: random.between(40, 900),
    };
    const response = { id: `msg_01${random.token(22)}`, model: 'claude-opus-4-6', stop_reason: stopReason, usage };
    return blocks.map((block) => line('assistant', { ...response, content: [block] })).join('');
  };

  while (written < bytes) {
    yield line('user', { content: text.prose(200) });
    for (let round = 0; round < ROUNDS_IN_A_TURN; round++) {
      const id = `toolu_01${random.token(22)}`;
      const call = { type: 'tool_use', id, name: 'Bash', input: { command: `cat ${text.path()}` } };
      yield respond(round, 'tool_use', { type: 'text', text: text.prose(120) }, call);
      yield line('user', { content: [{ type: 'tool_result', tool_use_id: id, content: text.code(RESULT_LENGTH) }] });
    }
    yield respond(ROUNDS_IN_A_TURN, 'end_turn', { type: 'text', text: text.prose(600) });
  }
}
