import type { Remedies } from '../../model/remedies.js';

export const AGENT_REMEDIES: Remedies = {
  approval:
    'make the runtime ask a person, and say so with `needsApproval: true` on {tool}; or give `unattended:` a reason',
  gate: 'make the runtime refuse the call until {fact} holds, and say so with `gatedOn: [{fact}]` on {tool}; or wrap the tools with antecede/guard, and set `guarded: true` on the agent',
  limit: 'bound the turns in the harness, and say so with `maxSteps` on {agent}',
  repeat: 'make {tool} safe to repeat, and say so with `idempotent: true`',
};

export const WORKFLOW_REMEDIES: Remedies = {
  approval:
    'put a node with `approval: [{tool}]` before it, or give `unattended:` a reason on {tool}',
  gate: 'put a node that establishes {fact} on every path to it; or, if the runtime refuses the call without it, add `gatedOn: [{fact}]` to {tool}',
  testAnswer:
    'go on only after a yes: `route` on the result, and lead `onError` and `rejected` away from {tool}',
  limit: 'count the rounds with `set`, and `route` to `end` when the count reaches a bound',
  repeat: 'remove `retry`; or make {tool} safe to repeat, and say so with `idempotent: true`',
  exit: 'give {node} a way out, such as `next: end`',
  fallback: 'add a last branch with no `when`, such as `{ to: end }`',
  timeout: 'give {node} a `timeout`, such as `2d`',
  fixDestination: 'pass the destination in `args`, as a literal or from a value that you trust',
};
