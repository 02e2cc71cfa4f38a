// A synthetic proxy log whose system prompt tells the time, so that its third request misses the cache.

const RULES = Array.from({ length: 40 }, (_, index) => `Rule ${index + 1}: keep the tests green.`);

export function requestLog(times = ['10:00', '10:00', '10:01']): string {
  const history: unknown[] = [];
  const records = times.map((time, index) => {
    const content = [{ type: 'text', text: `Answer ${index + 1}` }];
    // The client moves its cache mark to the last message.
    const marked = { type: 'text', text: `Question ${index + 1}`, cache_control: { type: 'ephemeral' } };
    const system = [...RULES, `The time is ${time}.`, ...RULES].join('\n');
    const body = {
      model: 'claude-sonnet-4-5',
      max_tokens: 100 + index,
      system,
      messages: [...history, { role: 'user', content: [marked] }],
    };
    history.push({ role: 'user', content: marked.text }, { role: 'assistant', content });
    const [tokens, read] = [30_000 + index * 100, index === 1 ? 30_000 : 0];
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: tokens - read,
      output_tokens: 5,
    };
    const timestamp = 1_770_000_000 + index * 30;
    const answer = {
      id: `msg_${index}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content,
      stop_reason: 'end_turn',
      usage,
    };
    return {
      request: { timestamp, method: 'POST', url: 'https://api.example.com/v1/messages', body },
      response: { timestamp: timestamp + 2, status_code: 200, body: answer },
    };
  });
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
