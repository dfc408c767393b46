import { conditionOf } from '../../../code/logic.js';
import { fieldOf, stringOf } from '../../../code/read.js';
import { toExpression, type Meanings } from '../../../code/summary/expression.js';
import { dependsOn, pathOf } from '../../../code/summary/flow.js';
import { LOOP_VARIABLE } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import { allOf, anyOf, literal, not, type Expression } from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import type { WorkflowNode } from '../../../model/workflow.js';
import { isNameInHand, type Round } from './batch.js';
import { resultMeanings } from './results.js';
import { derived, simplify, truthOf } from './simplify.js';

/** A loop over the pending calls that has run, with the steps that gave values in each round. */
export interface PastLoop {
  readonly span: Span;
  readonly rounds: Map<Round, ReadonlyMap<Value, WorkflowNode>>;
}

/** What a variable that a loop assigns held before the loop. */
export function beforeLoop(value: Value): Value | undefined {
  return value.kind === 'unknown' && value.reason === LOOP_VARIABLE ? value.from[0] : undefined;
}

/** In one round, the name of the call in hand is known. */
function inRound({ name }: Round, value: Value): Expression | undefined {
  if (isNameInHand(value)) return name === undefined ? derived() : literal(name);
  const sides = value.kind === 'operation' && value.operator === '==' ? value.operands : [];
  const written = sides.map(stringOf).find((text) => text !== undefined);
  return written !== undefined && sides.some(isNameInHand) ? literal(written === name) : undefined;
}

/** Turns a function's values into the model's expressions, given the steps so far. */
export class Terms {
  /** The step that each value is the result of. */
  readonly results = new Map<Value, WorkflowNode>();
  /** Calls that the reader followed itself, with what they gave. */
  readonly aliases = new Map<Value, Value>();
  /** Set inside a loop over pending calls. */
  round?: Round;
  pastLoop?: PastLoop;
  private readonly ofResults = resultMeanings(this.results);

  constructor(private readonly own: Meanings) {}

  readonly meanings: Meanings = (value) =>
    (this.round && inRound(this.round, value)) ??
    this.own(value) ??
    this.ofResults(value) ??
    this.ofAliases(value);

  expression(value: Value): Expression {
    return simplify(toExpression(value, this.meanings));
  }

  condition(value: Value): Expression {
    const test = conditionOf(value, 'typescript');
    const loop = this.round ? undefined : this.pastLoop;
    const isEntered = (part: Value): boolean => part.kind === 'unknown' && part.span === loop?.span;
    return loop && dependsOn(test, isEntered)
      ? this.afterLoop(test, loop, isEntered)
      : this.expression(test);
  }

  /** A variable that the loop may set keeps its first value unless some round changes it. */
  private afterLoop(
    test: Value,
    { rounds }: PastLoop,
    isEntered: (part: Value) => boolean,
  ): Expression {
    const given = (round?: Round): Expression => {
      const ofRound = resultMeanings((round && rounds.get(round)) ?? new Map());
      const meanings: Meanings = (part) => {
        if (isEntered(part)) return literal(round !== undefined);
        const first = beforeLoop(part);
        return first
          ? this.expression(first)
          : ((round && inRound(round, part)) ?? ofRound(part) ?? this.meanings(part));
      };
      return simplify(toExpression(test, meanings));
    };
    const atFirst = truthOf(given());
    if (atFirst === undefined) return derived(this.expression(test));
    const changes = [...rounds.keys()].map((round) =>
      allOf([round.isPending, atFirst ? not(given(round)) : given(round)]),
    );
    return simplify(atFirst ? not(anyOf(changes)) : anyOf(changes));
  }

  private ofAliases(value: Value): Expression | undefined {
    const { root, path } = pathOf(value);
    const given = this.aliases.get(root);
    const { span } = value;
    return (
      given &&
      this.expression(
        path.reduce<Value>(
          (of, name) => fieldOf(of, name) ?? { kind: 'member', of, name, span },
          given,
        ),
      )
    );
  }
}
