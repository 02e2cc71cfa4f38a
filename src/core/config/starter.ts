/** What "create a config" writes: two generous budgets, and an example of each other kind to take up. */
export const STARTER_CONFIG = `// What must be true of the agent traces in this folder and below.
{
  // Another severity for a built-in rule: "off", "info", "warning" or "error".
  "rules": {
    // "provider-error": "error",
  },
  "invariants": [
    { "max_model_requests": 200 },
    { "max_tool_calls": 500 },
    // { "max_cost_usd": 2, "estimate": true },
    // { "final_status": "completed" },
    // { "max_tool_duration_ms": 120000 },

    // "tool" matches the whole name; "input" and "output" are searched for. All are regular expressions.
    // { "never": { "tool": "Bash", "input": "git push.*--force" }, "message": "No forced pushes" },
    // { "eventually": { "tool": "Bash", "input": "npm test", "status": "ok" } },
    // { "each": { "tool": "Edit" }, "preceded_by": { "tool": "Read|Write" }, "same": "file_path" },
    // { "each": { "tool": "Edit|Write" }, "followed_by": { "input": "npm test" }, "files": "runs/**" },
  ],
  // What a redacted export masks besides keys and home-folder names.
  // "redact": ["ACME-[0-9]+"],
}
`;
