// What the function of a graph's node does, as far as that is the same in every framework.
import { slotFor, valuesIn } from '../../../code/make.js';
import { asksPerson } from '../../../behaviour/answers.js';
import type { Meanings } from '../../../code/expression.js';
import type { WriteEvent } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Expression } from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import type { Action, Arguments } from '../../../model/workflow.js';
import type { Kit } from '../../kit/kit.js';
import { addEffect } from '../../kit/steps/calls.js';
import { PAUSE, type Pause } from '../../kit/steps/pauses.js';
import { lenientReference } from '../../kit/steps/results.js';
import { flatDerived } from '../../kit/steps/simplify.js';
import { assignState } from '../../kit/steps/updates.js';
import type { Reader, Walk } from '../../kit/steps/walk.js';

/** A node's result is kept in a field of the state that no code can name. */
export function resultField(node: string): string {
  return `${node}()`;
}

export function keepResult(walk: Walk, result: Value): void {
  if (result.kind !== 'literal')
    assignState(walk, [[resultField(walk.steps.owner.id), slotFor(result)]], result.span);
}

/** A part of what a node is given, which is the result of one of the nodes before it. */
export function inputFrom(
  sources: readonly string[],
  path: readonly string[],
  value: Value,
): Expression {
  const [only, ...others] = sources.map((id) =>
    lenientReference('state', [resultField(id), ...path], value),
  );
  if (!only) return lenientReference('input', path, value);
  return others.length === 0 ? only : flatDerived(only, ...others);
}

/** All that a call is given, as the one input of an agent or a workflow. */
export function inputsOfCall(walk: Walk, call: CallValue): Arguments {
  return {
    input: {
      value: flatDerived(...valuesIn(call).map((value) => walk.expression(value))),
      span: call.span,
    },
  };
}

export function addPause(
  walk: Walk,
  pauses: Pause[],
  answer: Value,
  span: Span = answer.span,
): Pause {
  const pause = { node: walk.produce(answer, PAUSE), span };
  pauses.push(pause);
  return pause;
}

interface BodyRules {
  /** The path within the shared state that a value reads, if it does. */
  readonly statePathOf: (value: Value) => readonly string[] | undefined;
  readonly meanings: Meanings;
  /** The step for a call that runs an agent or a workflow. */
  readonly actionOf: (call: CallValue, walk: Walk) => Action | undefined;
  readonly pauses: Pause[];
}

export function bodyReader(
  kit: Kit,
  { statePathOf, meanings, actionOf, pauses }: BodyRules,
): Required<Pick<Reader, 'meanings' | 'call' | 'gap' | 'write'>> {
  return {
    gap: (span, reason) => kit.gap(span, reason),
    meanings: (value) => {
      const path = statePathOf(value);
      return path ? lenientReference('state', path, value) : meanings(value);
    },
    call: (call, walk) => {
      const action = actionOf(call, walk);
      if (action) walk.produce(call, action);
      else if (asksPerson(call)) addPause(walk, pauses, call);
      else addEffect(kit, walk, call);
    },
    write: ({ target, value, span }: WriteEvent, walk) => {
      const [field, ...inner] = statePathOf(target) ?? [];
      if (field === undefined || field === '*') return;
      // Writing a part of a field leaves the rest, so what it then holds is not known.
      const merge = (_: string, assigned: Expression): Expression =>
        inner.length > 0
          ? flatDerived(lenientReference('state', [field], target), assigned)
          : assigned;
      assignState(walk, [[field, { value, span }]], span, merge);
    },
  };
}
