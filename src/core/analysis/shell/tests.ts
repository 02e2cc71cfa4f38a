// Which commands run tests.
import { type Command, INTERPRETER, operandsOf } from './commands';

const RUNNER =
  /^(?:py\.?test|unittest|nosetests|tox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|gotestsum|(?:run[-_]?)?tests?\.(?:sh|py)|run[-_]?tests)$/;
/** Tools that take the name of a task. */
export const TASK_TOOL =
  /^(?:npm|pnpm|yarn|bun|deno|go|cargo|make|just|mvnw?|gradlew?|dotnet|swift|mix|rake|rails|sbt|bazel|flutter|dart|composer|playwright|zig|ng)$/;
const TEST_TASK = /^(?:tests?|spec|nextest|jest|vitest|mocha)(?:$|:)|:test$/;
const TEST_SCRIPT = /(?:^|\/)(?:test_[\w-]+|[\w-]+[._](?:test|spec)|(?:run[-_]?)?tests)\.\w+$/;
const RUNS_NOTHING = /^(?:--(?:help|version|collect-only|co|list|listTests|no-run|dry-run|init)|-h)$/;

export function runsTests(command: Command): boolean {
  const { program, args } = command;
  if (args.some((arg) => RUNS_NOTHING.test(arg))) return false;
  if (RUNNER.test(program)) return true;
  const [first = '', second = ''] = operandsOf(command);
  if (TASK_TOOL.test(program)) return TEST_TASK.test(/^(?:run|clean)$/.test(first) ? second : first);
  if (!INTERPRETER.test(program)) return false;
  return (
    args.includes('--test') || TEST_SCRIPT.test(first) || (/manage\.py$|artisan$/.test(first) && second === 'test')
  );
}

/** A script, a task or a container, which runs tests or not: only its output can tell. */
export function mayRunTests(command: Command): boolean {
  const { program, text } = command;
  const [first = ''] = operandsOf(command);
  if (/^(?:docker|podman)/.test(program)) return /\b(?:run|exec)\b/.test(text) && /test|spec/.test(text);
  if (INTERPRETER.test(program)) return /^\S+\.\w+$/.test(first);
  return TASK_TOOL.test(program) || /^(?:\.\/|bin\/|scripts?\/)/.test(text);
}

/** Its output may quote an earlier run of the tests. */
export function printsFiles({ program, feeder }: Command): boolean {
  return !feeder && /^(?:cat|head|tail|sed|awk|grep|rg|git|gh|curl|journalctl)$/.test(program);
}
