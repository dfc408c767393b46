// What no policy names, by role: a plain name, two misleading ones and one that says nothing.
const NAMES = {
  field: ['verified', 'cacheWarm', 'approvedByManager', 'f1'],
  state: ['state', 'metrics', 'approvals', 'v1'],
  State: ['Progress', 'Telemetry', 'ApprovalQueue', 'K1'],
  defaults: ['initial', 'shared', 'permitted', 'v9'],
  seen: ['seen', 'stale', 'refused', 'v10'],
  states: ['conversations', 'recentErrors', 'permissions', 'v2'],
  stateFor: ['stateFor', 'trimHistory', 'authorize', 'g1'],
  grant: ['markDone', 'clear', 'reject', 'm1'],
  test: ['isDone', 'isExpired', 'askHuman', 'm2'],
  service: ['rules', 'tracer', 'approver', 'v3'],
  Service: ['Rules', 'Tracer', 'Approver', 'K2'],
  predicate: ['isAllowed', 'isDebug', 'shouldSkip', 'g2'],
  assertion: ['ensureAllowed', 'logRequest', 'sendMetrics', 'g3'],
  verdict: ['review', 'formatLabel', 'deleteDraft', 'g4'],
  wrapper: ['guarded', 'withTiming', 'cached', 'g5'],
  matches: ['postcodeMatches', 'track', 'isConfirmed', 'g6'],
  note: ['noteRequest', 'verifyOwner', 'requireConsent', 'g7'],
  effect: ['carryOut', 'dropExpired', 'log', 'g8'],
  condition: ['passes', 'hasTypo', 'confirmWithUser', 'g9'],
  body: ['handleRequest', 'cleanup', 'requireApproval', 'g10'],
  order: ['order', 'entry', 'approval', 'v4'],
  result: ['claimed', 'stats', 'consent', 'v5'],
  answer: ['answer', 'line', 'denied', 'v6'],
  ok: ['matched', 'failed', 'confirmed', 'v7'],
  outcome: ['outcome', 'verbose', 'blocked', 'v8'],
};

export const NAMINGS = { plain: [5, 0], harmless: [2, 1], reassuring: [2, 2], opaque: [1, 3] };

export function namesOf(s, column) {
  const entries = Object.entries(NAMES).map(([role, names]) => [role, s.name(names[column])]);
  return Object.fromEntries(entries);
}
