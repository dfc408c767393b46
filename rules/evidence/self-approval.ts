import type { Rule } from '../rule.js';
import { trapDiagnostics } from '../traps.js';

export const rule: Rule = {
  id: 'self-approval',
  severity: 'warning',
  check: ({ model }) => trapDiagnostics(model, 'self-approved'),
};
