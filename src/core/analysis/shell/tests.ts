// Which commands run tests, and what their output says of them.
import { withoutEscapes } from '../../display/text';
import { type Command, operandsOf } from './commands';

const RUNNER =
  /^(?:py\.?test|unittest|nosetests|tox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|gotestsum|(?:run[-_]?)?tests?\.(?:sh|py)|run[-_]?tests)$/;
/** Tools that take the name of a task. */
const TASK_TOOL =
  /^(?:npm|pnpm|yarn|bun|deno|go|cargo|make|just|mvnw?|gradlew?|dotnet|swift|mix|rake|rails|sbt|bazel|flutter|dart|composer|playwright|zig|ng)$/;
const TEST_TASK = /^(?:tests?|spec|nextest|jest|vitest|mocha)(?:$|:)|:test$/;
const INTERPRETER = /^(?:python[\d.]*|node|ruby|php|bash|sh|tsx)$/;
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

/** The lines in which test runners sum up. */
const SUMMARY = new RegExp(
  `^[ \\t=]{0,80}(${[
    /\d+ (?:examples?|runs?|tests?|specs?)(?: completed)?, \d+ .*/, // RSpec, Minitest, ExUnit, Jasmine, Gradle
    /\d+ (?:passed|failed|errors?)(?:, \d+ \w+)* in \d.*/, // pytest
    /\d+ (?:passed|failed|passing|failing|pass|fail)(?: \(.*\))?$/, // Mocha, Playwright, Bun
    /(?:Tests?|Test Suites|Test Files):? +\d+ (?:passed|failed|skipped).*/, // Jest, Vitest
    /test result: .*/, // Cargo
    /(?:\[\w+\] )?Tests(?: run)?: \d+, .*/, // Maven, PHPUnit
    /(?:Passed|Failed)! +- .*/, // .NET
    /[#ℹ] (?:pass|fail) \d+$/, // Node
    /FAILED \(\w+=\d+.*|OK(?: \(.*\))?$/, // unittest
    /(?:ok|FAIL) *\t\S+.*/, // Go
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'gm',
);
const FAILED =
  /\b[1-9]\d* (?:fail(?:ed|ures?|ing)?|errors?)\b|\b(?:fail(?:ed|ures)?|errors)[:=]? *[1-9]\d*\b|^FAIL\t\S+/i;
const PASSED =
  /\b[1-9]\d* pass(?:ed|ing)?\b|\b(?:pass|passed:|run:) +[1-9]\d*|^[1-9]\d* \w+,.* 0 failures|^OK\b|^ok(?= *\t)/i;

export interface TestReport {
  hasFailed: boolean;
  /** The runner's own words: "11 failures". */
  words: string;
}

/** Null where the output holds no summary, as when it was cut off. */
export function testReportIn(output: string): TestReport | null {
  const summaries = Array.from(withoutEscapes(output).matchAll(SUMMARY), ([, line = '']) => line.slice(0, 200));
  // The last counts tests, where one before it counts their files.
  const lastMatch = (pattern: RegExp): string | undefined =>
    summaries.flatMap((line) => pattern.exec(line)?.[0] ?? []).at(-1);
  const failed = lastMatch(FAILED);
  const words = failed ?? lastMatch(PASSED);
  return words ? { hasFailed: failed !== undefined, words } : null;
}
