import { changesState } from '../src/model/effect.js';
import type { Diagnostic } from '../src/model/finding.js';
import type { Model } from '../src/model/model.js';
import type { Site } from '../src/model/obligation.js';
import { spanKey } from '../src/model/span.js';
import type { Trap } from '../src/model/trap.js';

export function trapDiagnostics({ traps }: Model, kind: Trap['kind']): Diagnostic[] {
  return traps
    .filter((trap) => trap.kind === kind)
    .filter(({ exposes }) => exposes?.some(({ impact }) => changesState(impact.effect)) ?? true)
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
  return traps.some(({ kind, subject, span }) => {
    const isHere = spanKey(span) === spanKey(binding.span);
    // Every project has the same built-in tools, so a route round a rule is known by its place alone.
    const isNamed =
      subject.tool === binding.name && !(kind === 'bypassed' && binding.tool.origin === 'builtin');
    if (!isHere && !isNamed) return false;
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
