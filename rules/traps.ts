import type { Diagnostic } from '../src/model/finding.js';
import type { Model } from '../src/model/model.js';
import type { Site } from '../src/model/obligation.js';
import { spanKey } from '../src/model/span.js';
import type { Trap } from '../src/model/trap.js';

export function trapDiagnostics({ traps }: Model, kind: Trap['kind']): Diagnostic[] {
  return traps
    .filter((trap) => trap.kind === kind)
    .map(({ cause, remedy, span, subject, related, edit }) => ({
      message: cause,
      help: remedy,
      span,
      subject,
      related,
      edit,
    }));
}

/** Whether a gate that does not work is already reported as the reason why the site is open. */
export function isTrapped({ traps }: Model, { binding, agent, workflow }: Site): boolean {
  return traps.some(({ subject, span }) => {
    if (subject.tool !== binding.name && spanKey(span) !== spanKey(binding.span)) return false;
    const inAgent =
      subject.agent === undefined || agent === undefined || subject.agent === agent.name;
    return (
      inAgent &&
      (subject.workflow === undefined ||
        workflow === undefined ||
        subject.workflow === workflow.name)
    );
  });
}
