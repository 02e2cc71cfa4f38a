import { Random, type Spread } from './random';
import { Text } from './text';

const OUTPUT_LENGTH: Spread = [10, 40, 300, 2500, 9000, 16_000];
const ROUNDS_IN_A_TURN = 25;

/** A healthy synthetic rollout with short outputs, so that it has many events for its size. */
export function* codexLog(bytes: number, seed = 3): Iterable<string> {
  const random = new Random(seed);
  const text = new Text(random);
  let now = Date.UTC(2026, 0, 5);
  let written = 0;
  const line = (type: string, payload: object): string => {
    const record = `${JSON.stringify({ timestamp: new Date((now += random.between(1, 900))).toISOString(), type, payload })}\n`;
    written += Buffer.byteLength(record);
    return record;
  };
  const message = (role: string, type: string, said: string): string =>
    line('response_item', { type: 'message', role, content: [{ type, text: said }] });
  const usageOf = (rounds: number): object => ({
    input_tokens: 9000 * rounds,
    cached_input_tokens: 8000 * rounds,
    output_tokens: 200 * rounds,
    reasoning_output_tokens: 80 * rounds,
    total_tokens: 9200 * rounds,
  });
  let rounds = 0;
  const tokenCount = (): string =>
    line('event_msg', {
      type: 'token_count',
      info: { total_token_usage: usageOf(++rounds), last_token_usage: usageOf(1) },
    });

  yield line('session_meta', {
    id: random.uuid(),
    cwd: '/srv/harbour',
    originator: 'synthetic',
    cli_version: '0.130.0',
  });
  while (written < bytes) {
    const [turn, prompt, answer] = [{ turn_id: random.uuid() }, text.prose(200), text.prose(600)];
    yield line('event_msg', { type: 'task_started', ...turn });
    yield line('turn_context', { ...turn, cwd: '/srv/harbour', model: 'gpt-5.4' });
    yield message('user', 'input_text', prompt) + line('event_msg', { type: 'user_message', message: prompt });
    for (let round = 0; round < ROUNDS_IN_A_TURN; round++) {
      const [thought, call] = [text.prose(random.between(30, 200)), { call_id: `call_${random.token(24)}` }];
      const summary = [{ type: 'summary_text', text: thought }];
      const command = JSON.stringify({ cmd: `rg ${text.word()} ${text.path()}` });
      const output = `Wall time: 0.2 seconds\nProcess exited with code 0\nOutput:\n${text.output(random.size(OUTPUT_LENGTH))}`;
      yield (
        line('event_msg', { type: 'agent_reasoning', text: thought }) +
        line('response_item', { type: 'reasoning', summary, content: null, encrypted_content: text.base64(900) }) +
        line('response_item', { type: 'function_call', name: 'exec_command', arguments: command, ...call }) +
        tokenCount() +
        line('response_item', { type: 'function_call_output', ...call, output })
      );
    }
    yield line('event_msg', { type: 'agent_message', message: answer }) + message('assistant', 'output_text', answer);
    yield tokenCount() + line('event_msg', { type: 'task_complete', ...turn });
  }
}
