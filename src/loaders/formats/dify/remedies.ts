import type { Remedies } from '../../../model/remedies.js';

export const WORKFLOW_REMEDIES: Remedies = {
  approval:
    'Put a Human Input node before "{tool}", and connect "{tool}" to its approving action only.',
  gate: 'Put an IF/ELSE node that tests {fact} before "{tool}", and connect "{tool}" to that case only.',
  testAnswer:
    'Connect "{tool}" to the approving action of the Human Input node only. A node runs when any one edge into it is taken.',
  repeat: 'Turn off "Retry on Failure" for this node, or send an Idempotency-Key header.',
  fixDestination:
    'Set the recipient or URL of "{tool}" to a constant, or to a variable of the start node.',
};

export const AGENT_REMEDIES: Remedies = {
  approval:
    'Take "{tool}" out of the agent\'s tools, and call it from a Tool node behind a Human Input node.',
  gate: 'Take "{tool}" out of the agent\'s tools, and call it from a Tool node behind an IF/ELSE node that tests {fact}.',
  limit: 'Set "Maximum Iterations" for the agent.',
  fixDestination: 'Turn off "Auto" for the recipient or URL of "{tool}", and give it a value.',
};
