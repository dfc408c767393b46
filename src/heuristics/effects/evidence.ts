import { FIXED_COMMAND, type Body, type BodyEffect } from '../../model/body.js';
import type { Effect, Impact, KnownEffect } from '../../model/effect.js';
import type { Annotations } from '../../model/tool.js';

/** One source's word on what a tool does. At `low` confidence it counts only when nothing firmer speaks. */
export interface Evidence extends Pick<Impact, 'source' | 'reason' | 'confidence' | 'isUnread'> {
  readonly effect: KnownEffect;
}

/** The calls that speak of what a tool is for. A mild one does only if something else names its effect. */
export function tellingEffects(body: Body | undefined, named: Effect | undefined): BodyEffect[] {
  return body?.effects.filter(({ effect, mild }) => !mild || effect === named) ?? [];
}

export function bodyEvidence(body: Body | undefined): Evidence[] {
  return (body?.effects ?? [])
    .filter(({ mild }) => !mild)
    .map((call) => ({
      effect: call.effect,
      source: 'body',
      reason: `its body ${call.call.includes('SQL') ? 'runs' : 'calls'} ${call.call}`,
      // A part that was not read may do more than read.
      confidence:
        isDoubtfulWrite(call) || (call.effect === 'read' && !body?.resolved) ? 'low' : 'high',
    }));
}

/** A POST to an address that says nothing more, or an unknown command. Searches are done in those ways too. */
export function isDoubtfulWrite({ effect, call }: BodyEffect): boolean {
  return effect === 'write' && (call === 'HTTP POST' || call === FIXED_COMMAND);
}

export function annotationEvidence(annotations: Annotations | undefined): Evidence | undefined {
  const stated = (effect: KnownEffect, hint: string): Evidence => ({
    effect,
    source: 'annotation',
    reason: `it states ${hint}`,
    confidence: 'high',
  });
  // MCP gives destructiveHint a meaning only for a tool that is not read-only.
  if (annotations?.readOnly) return stated('read', 'readOnlyHint: true');
  if (annotations?.destructive) return stated('destructive', 'destructiveHint: true');
  return annotations?.readOnly === false ? stated('write', 'readOnlyHint: false') : undefined;
}

const METHODS = new Map<string, KnownEffect>([
  ['GET', 'read'],
  ['HEAD', 'read'],
  ['OPTIONS', 'read'],
  ['POST', 'write'],
  ['PUT', 'write'],
  ['PATCH', 'write'],
  ['DELETE', 'destructive'],
]);

export function methodEvidence(httpMethod: string | undefined): Evidence | undefined {
  const method = httpMethod?.toUpperCase() ?? '';
  const effect = METHODS.get(method);
  // Searches are often sent by POST.
  const confidence = method === 'POST' ? 'low' : 'high';
  return effect && { effect, source: 'method', reason: `it is an HTTP ${method}`, confidence };
}
