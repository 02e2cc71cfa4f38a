import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Catalog } from '../../../src/core/catalog/catalog';
import type { ListedTrace, Scope } from '../../../src/core/catalog/views';
import { asEditorPath } from '../../../src/core/display/paths';
import type { Machine } from '../../../src/core/formats/discovery';
import { formatAge, formatClockTime } from '../../../src/core/display/units';
import { assistant, type Fields, log, text, user } from '../../support/claude-records';
import { sampleText, scratchFolder } from '../../support/traces';

const MINUTE = 60_000;

/** A scratch home with a workspace in it. Each file that is written is older than the one before. */
class Home {
  readonly path = asEditorPath(scratchFolder());
  readonly workspace = join(this.path, 'work');
  readonly catalog = new Catalog();
  private written = 0;

  write(name: string, content: string | Buffer): string {
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    const time = new Date(Date.now() - ++this.written * 5 * MINUTE);
    utimesSync(path, time, time);
    return path;
  }

  scope(env?: Machine['env']): Scope {
    return { folders: [this.workspace], machine: env ? { home: this.path, platform: 'linux', env } : null };
  }

  async traces(): Promise<ListedTrace[]> {
    return this.catalog.latest({ scope: this.scope(), limit: 100 });
  }

  /** Each project's name, then its files' names. */
  async listing(env?: Machine['env']): Promise<string[][]> {
    const scope = this.scope(env);
    const { projects } = await this.catalog.survey(scope);
    return Promise.all(
      projects.map(async ({ key, name }) => {
        const { traces } = await this.catalog.page({ scope, project: key, limit: 100 });
        return [name, ...traces.map(({ path }) => basename(path))];
      }),
    );
  }
}

const claudeLog = (cwd: string, more = {}): string =>
  log([user('Fix it.', { cwd, ...more }), assistant('m', text('Done.'))]);
const sampleIn = (name: string, cwd: string): string =>
  sampleText(`formats/${name}`).replace(/"cwd":"[^"]*"/g, () => `"cwd":${JSON.stringify(cwd)}`);

test("the workspace's traces are listed newest first, with prompt and model, and nothing else is", async () => {
  const home = new Home();
  home.write('work/package.json', '{"name": "x"}');
  home.write('work/deep/er/new.jsonl', claudeLog('/x'));
  home.write('work/old.json.gz', gzipSync(sampleText('healthy-run.json')));
  home.write('work/node_modules/p/run.jsonl', claudeLog('/x'));
  home.write('work/prompt.json', JSON.stringify([{ role: 'user', content: 'Hello' }]));
  home.write('.claude/projects/p/private.jsonl', claudeLog(home.workspace));
  expect(await home.traces()).toMatchObject([
    { path: join(home.workspace, 'deep/er/new.jsonl'), prompt: 'Fix it.', model: 'claude-a', isGrowing: false },
    { path: join(home.workspace, 'old.json.gz'), model: 'example/coder-large' },
  ]);
});

test('only the head is read: a prompt after bulky bookkeeping is found, and one deep in the file is not', async () => {
  const home = new Home();
  const late = (records: number): string =>
    log([...Array.from({ length: records }, () => ({ type: 'progress', data: 'x'.repeat(1000) })), user('Late.')]);
  home.write('work/near.jsonl', late(200));
  home.write('work/far.jsonl', late(2000));
  expect((await home.traces()).map(({ prompt }) => prompt)).toEqual(['Late.', null]);
});

const command = (name: string, args = ''): Fields =>
  user(`<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`);
const image = (bytes: number): Fields => ({
  type: 'image',
  source: { type: 'base64', media_type: 'image/png', data: 'A'.repeat(bytes) },
});
const answer = assistant('m', text('Done.'));

test.each<[string, Fields[], string]>([
  ['a command that the model answers', [command('review', '481'), answer, user('Thanks.')], '/review 481'],
  ['a command that it never sees', [command('clear'), user('Fix it.'), answer], 'Fix it.'],
  ['nothing but a command', [command('exit')], '/exit'],
  ['a large image before the words', [user([image(3_000_000), text('Why?')]), answer], 'Why?'],
  ['an image, and words later', [user([image(8)]), answer, user('Fix it.')], 'Fix it.'],
  ['an image alone', [user([image(8)]), answer], '1 image'],
])('a session that starts with %s has a name', async (_, records, prompt) => {
  const home = new Home();
  home.write('work/7d1c0a52.jsonl', log(records));
  expect(await home.traces()).toMatchObject([{ prompt }]);
});

test('runs that would read alike are told apart by prompt, model, start or path', async () => {
  const home = new Home();
  const write = (name: string, prompt: string, model = 'a', timestamp = '2026-01-01T00:00:00Z'): string =>
    home.write(`work/${name}.jsonl`, log([user(prompt, { timestamp }), assistant('m', text('Done.'), { model })]));
  write('1', 'Work on the open ticket number 12');
  write('2', 'Work on the open ticket number 13');
  write('3', 'By model', 'small');
  write('4', 'By model', 'large');
  write('5', 'By start');
  write('6', 'By start', 'a', '2025-12-24T09:30:00Z');
  write('x/run', 'By path');
  write('y/run', 'By path');
  write('9', 'Alone');
  expect((await home.traces()).map(({ distinction }) => distinction)).toEqual([
    ...['…12', '…13', 'small', 'large'],
    ...[Date.UTC(2026, 0, 1), Date.UTC(2025, 11, 24, 9, 30)].map((ms) => formatClockTime(ms, 'short')),
    ...[join('x', 'run.jsonl'), join('y', 'run.jsonl'), null],
  ]);
});

test("the agents' logs are grouped by project, the current one first, without sub-agents", async () => {
  const home = new Home();
  const gemini = sampleText('formats/gemini.jsonl');
  const codex = sampleIn('codex.jsonl', '/srv/shop');
  home.write('.codex/sessions/2026/03/02/rollout-main.jsonl', codex);
  home.write(
    '.codex/sessions/2026/03/02/rollout-child.jsonl',
    codex.replace('"source":"cli"', '"source":{"subagent":"review"}'),
  );
  home.write('.claude/projects/-srv-shop/claude.jsonl', claudeLog('/srv/shop'));
  home.write('.claude/projects/-srv-shop/claude/subagents/agent-1.jsonl', claudeLog('/srv/shop'));
  home.write('.claude/projects/-srv-shop/side.jsonl', claudeLog('/srv/shop', { isSidechain: true }));
  home.write('.pi/agent/sessions/--work-src--/pi.jsonl', sampleIn('pi.jsonl', join(home.workspace, 'src')));
  home.write('.pi/agent/sessions/--workshop--/pi.jsonl', sampleIn('pi.jsonl', `${home.workspace}shop`));
  home.write(`.gemini/tmp/${createHash('sha256').update(home.workspace).digest('hex')}/chats/hashed.jsonl`, gemini);
  home.write('.gemini/tmp/bakery/.project_root', '/srv/bakery\n');
  home.write('.gemini/tmp/bakery/chats/named.jsonl', gemini);
  home.write('.gemini/tmp/bakery/chats/child.jsonl', gemini.replace('"kind":"main"', '"kind":"subagent"'));
  home.write('.gemini/tmp/0123/chats/lost.jsonl', gemini);
  home.write(
    '.config/Code/User/workspaceStorage/1/workspace.json',
    JSON.stringify({ folder: pathToFileURL(home.workspace) }),
  );
  home.write('.config/Code/User/workspaceStorage/1/chatSessions/chat.jsonl', gemini);
  home.write('work/own.jsonl', claudeLog('/elsewhere'));

  expect(await home.listing({})).toEqual([
    ['work', 'pi.jsonl', 'hashed.jsonl', 'chat.jsonl', 'own.jsonl'],
    ['shop', 'rollout-main.jsonl', 'claude.jsonl'],
    ['workshop', 'pi.jsonl'],
    ['bakery', 'named.jsonl'],
    ['Other sessions', 'lost.jsonl'],
  ]);
  const [latest] = await home.catalog.latest({ scope: home.scope({}), limit: 1 });
  expect(latest?.path).toContain('--work-src--');
});

test('the logs of Cline, Cursor, Kimi and Qwen Code are listed, without their sub-agents', async () => {
  const home = new Home();
  const hashOf = (algorithm: string): string => createHash(algorithm).update(home.workspace).digest('hex');
  const cursorFolder = `.cursor/projects/${home.workspace.replace(/[^a-z\d]+/gi, '-').replace(/^-/, '')}/agent-transcripts/a`;
  const kimiFolder = `.kimi-code/sessions/wd_work_${hashOf('sha256').slice(0, 12)}/s/agents`;
  for (const name of ['cursor', 'subagents/child'])
    home.write(`${cursorFolder}/${name}.jsonl`, sampleText('formats/cursor.jsonl'));
  for (const name of [`${kimiFolder}/main`, `${kimiFolder}/agent-0`, `.kimi/sessions/${hashOf('md5')}/s`]) {
    home.write(`${name}/wire.jsonl`, sampleText('formats/kimi-wire.jsonl'));
  }
  const task = '.config/Code/User/globalStorage/rooveterinaryinc.roo-cline/tasks/1';
  home.write(`${task}/api_conversation_history.json`, sampleText('formats/cline.json'));
  home.write(`${task}/ui_messages.json`, sampleText('formats/cline-ui.json'));
  home.write('.qwen/projects/-srv-orchard/chats/qwen.jsonl', sampleText('formats/qwen-code.jsonl'));
  expect(await home.listing({})).toEqual([
    ['work', 'cursor.jsonl', 'wire.jsonl', 'wire.jsonl'],
    ['library', 'api_conversation_history.json'],
    ['orchard', 'qwen.jsonl'],
  ]);
});

test('a project that is named by a hash is found, although VS Code spells its drive in lower case', async () => {
  const home = new Home();
  const hash = createHash('sha256').update('Q:\\shop').digest('hex');
  home.write(`.gemini/tmp/${hash}/chats/a.jsonl`, sampleText('formats/gemini.jsonl'));
  const { projects } = await home.catalog.survey({ ...home.scope({}), folders: ['q:\\shop'] });
  expect(projects).toMatchObject([{ name: 'shop', isCurrent: true }]);
});

test.each([
  ['win32', 'AppData/Roaming'],
  ['darwin', 'Library/Application Support'],
])("on %s, VS Code's chats are found in %s", async (platform, folder) => {
  const home = new Home();
  home.write(`${folder}/Code/User/globalStorage/emptyWindowChatSessions/a.jsonl`, claudeLog('/srv/shop'));
  const { projects } = await home.catalog.survey({ folders: [], machine: { home: home.path, platform, env: {} } });
  expect(projects).toMatchObject([{ name: 'shop' }]);
});

test('a Windows folder is one project, however its drive and slashes are spelled', async () => {
  const home = new Home();
  home.write('.claude/projects/C--shop/claude.jsonl', claudeLog('C:\\shop'));
  home.write('.codex/sessions/2026/03/02/rollout-a.jsonl', sampleIn('codex.jsonl', 'c:/shop'));
  expect(await home.listing({})).toEqual([['work'], ['shop', 'claude.jsonl', 'rollout-a.jsonl']]);
});

test.each([
  ['CLAUDE_CONFIG_DIR', '.claude', 'projects/p/a.jsonl'],
  ['CODEX_HOME', '.codex', 'archived_sessions/rollout-a.jsonl'],
  ['GEMINI_CLI_HOME', '.', '.gemini/tmp/p/chats/a.jsonl'],
  ['COPILOT_HOME', '.copilot', 'session-state/1/events.jsonl'],
  ['PI_CODING_AGENT_DIR', '.pi/agent', 'sessions/p/a.jsonl'],
])('%s moves its folder', async (variable, usual, name) => {
  const home = new Home();
  home.write(join(usual, name), claudeLog('/usual'));
  home.write(join('moved', name), claudeLog('/moved'));
  expect(await home.listing({})).toEqual([['work'], ['usual', basename(name)]]);
  expect(await home.listing({ [variable]: join(home.path, 'moved') })).toEqual([['work'], ['moved', basename(name)]]);
});

test('a page holds the newest, and says whether there are more', async () => {
  const home = new Home();
  for (const name of ['a', 'b', 'c']) home.write(`work/${name}.jsonl`, claudeLog('/x'));
  home.write('work/oldest.json', '{}');
  const page = (limit: number): Promise<unknown> =>
    home.catalog.page({ scope: home.scope(), project: home.workspace, limit });
  expect(await page(1)).toMatchObject({ traces: [{ path: join(home.workspace, 'a.jsonl') }], hasMore: true });
  expect(await page(3)).toMatchObject({ traces: { length: 3 }, hasMore: false });
});

test('a log that is appended to is marked and moves up; a fresh copy is not marked', async () => {
  const home = new Home();
  home.write('work/first.jsonl', claudeLog('/x'));
  const live = home.write('work/live.jsonl', claudeLog('/x'));
  writeFileSync(join(home.workspace, 'copy.jsonl'), claudeLog('/x'));
  const growing = async (): Promise<string[]> =>
    (await home.traces()).flatMap(({ path, isGrowing }) => (isGrowing ? [path] : []));
  expect(await growing()).toEqual([]);
  appendFileSync(live, log([user('More.')], 'v'));
  expect(await growing()).toEqual([live]);
  expect((await home.traces()).at(-1)?.path).toContain('first');
});

test('a file that is saved anew is not marked as growing, although it is longer', async () => {
  const home = new Home();
  const path = home.write('work/run.jsonl', claudeLog('/x'));
  await home.traces();
  writeFileSync(path, claudeLog('/a/longer/folder'));
  expect(await home.traces()).toMatchObject([{ isGrowing: false }]);
});

test('a file that is seen for the first time is not marked, however long ago it was made', async () => {
  const home = new Home();
  const later = new Date(Date.now() + 10_000);
  utimesSync(home.write('work/run.jsonl', claudeLog('/x')), later, later);
  expect(await home.traces()).toMatchObject([{ isGrowing: false }]);
});

test('a folder that cannot be listed is named, and the rest is still listed', async () => {
  const home = new Home();
  const blocked = home.write('.codex/sessions', 'a file where a folder should be');
  home.write('.claude/projects/p/a.jsonl', claudeLog('/srv/shop'));
  const { projects, unlisted } = await home.catalog.survey(home.scope({}));
  expect(projects.map(({ name }) => name)).toEqual(['work', 'shop']);
  expect(unlisted).toMatchObject([{ path: blocked }]);
});

test('ages are rounded down, and a clock that is ahead reads as now', () => {
  expect([-MINUTE, 59_000, 119 * MINUTE, 3 * 24 * 60 * MINUTE].map(formatAge)).toEqual(['now', 'now', '1 h', '3 d']);
});
