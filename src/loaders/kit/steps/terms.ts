import { occupancyOf } from '../../../code/evaluate/collections.js';
import { conditionOf, substitute } from '../../../code/logic.js';
import { calledName, isToolCalls } from '../../../code/pending.js';
import { methodOf } from '../../../code/origin.js';
import { fieldOf, stringOf } from '../../../code/read.js';
import { toExpression, type Meanings } from '../../../code/expression.js';
import { dependsOn, pathOf, sourcesOf } from '../../../code/flow.js';
import { LOOP_VARIABLE } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import { allOf, anyOf, literal, not, partsOf, type Expression } from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import type { WorkflowNode } from '../../../model/workflow.js';
import { isNameInHand, roundsFor, type Round } from './batch.js';
import { resultMeanings } from './results.js';
import { flatDerived, simplify, truthOf } from './simplify.js';

/** A longer test that is partly unread only shapes data, and following it would cost more than it can show. */
const MAX_OPAQUE_PARTS = 32;

/** A loop over the pending calls that has run, with the steps that gave values in each round. */
export interface PastLoop {
  readonly span: Span;
  readonly rounds: Map<Round, ReadonlyMap<Value, WorkflowNode>>;
  /** The rounds that no other follows. */
  readonly finals?: ReadonlyMap<Round, unknown>;
}

/** What a variable that a loop assigns held before the loop. */
export function beforeLoop(value: Value): Value | undefined {
  return value.kind === 'unknown' && value.reason === LOOP_VARIABLE ? value.from[0] : undefined;
}

/** In one round, the name of the call in hand is known. */
function inRound({ name }: Round, value: Value): Expression | undefined {
  if (isNameInHand(value)) return name === undefined ? flatDerived() : literal(name);
  const sides = value.kind === 'operation' && value.operator === '==' ? value.operands : [];
  const written = sides.map(stringOf).find((text) => text !== undefined);
  return written !== undefined && sides.some(isNameInHand) ? literal(written === name) : undefined;
}

/** Turns a function's values into the model's expressions, given the steps so far. */
export class Terms {
  /** The step that each value is the result of. */
  readonly results = new Map<Value, WorkflowNode>();
  /** The same values, kept past the round of a loop that gave them. */
  protected readonly produced = new Set<Value>();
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
    const expression = simplify(toExpression(value, this.meanings));
    const parts = expression.kind === 'derived' ? [] : partsOf(expression);
    const isOpaque =
      parts.some(({ kind }) => kind === 'derived') && !parts.some((part) => this.isGateLike(part));
    return isOpaque && parts.length > MAX_OPAQUE_PARTS ? flatDerived(expression) : expression;
  }

  private isGateLike(part: Expression): boolean {
    if (part.kind === 'pending') return part.tools !== undefined;
    const id = part.kind === 'reference' && part.root === 'node' ? part.path[0] : undefined;
    return (
      id !== undefined &&
      [...this.results.values()].some((node) => node.id === id && node.action.kind === 'approval')
    );
  }

  condition(value: Value): Expression {
    const test = substitute(conditionOf(value, 'typescript'), occupancyOf);
    const loop = this.round ? undefined : this.loopIn(test);
    return loop ? this.afterLoop(test, loop) : this.expression(test);
  }

  /** Whether the test picks by the names of the pending calls, in a way that cannot be read. */
  hidesNames(value: Value): boolean {
    const isName = (part: Value): boolean => calledName(part, isToolCalls) !== undefined;
    if (!dependsOn(conditionOf(value, 'typescript'), isName)) return false;
    const isOutput = (part: Value): boolean => this.produced.has(part);
    const isRun = (part: Value): boolean =>
      part.kind === 'call' && /invoke$/.test(methodOf(part) ?? '');
    const atoms: Value[] = [];
    substitute(
      conditionOf(value, 'typescript'),
      (atom) => void atoms.push(occupancyOf(atom) ?? atom),
    );
    return atoms.some(
      (atom) =>
        atom.kind !== 'member' &&
        this.expression(atom).kind === 'derived' &&
        sourcesOf(atom, (part) => isName(part) || isOutput(part) || isRun(part)).some(isName),
    );
  }

  /** The loop over pending calls whose variables the test reads. One that only sets variables has left no steps. */
  private loopIn(test: Value): PastLoop | undefined {
    if (!this.pastLoop && !dependsOn(test, isNameInHand)) return undefined;
    const parts = sourcesOf(test);
    const entries = parts.filter((part) => part.kind === 'unknown' && part.from.length === 0);
    if (entries.some(({ span }) => span === this.pastLoop?.span)) return this.pastLoop;
    const inner = parts.find(isNameInHand)?.span;
    const span =
      inner &&
      entries.find(
        ({ span: outer }) =>
          outer.file === inner.file && outer.start < inner.start && inner.end < outer.end,
      )?.span;
    return (
      span && { span, rounds: new Map(roundsFor([test], []).map((round) => [round, new Map()])) }
    );
  }

  /** A variable that the loop may set keeps its first value unless some round changes it. */
  private afterLoop(test: Value, { span, rounds, finals }: PastLoop): Expression {
    const isEntered = (part: Value): boolean => part.kind === 'unknown' && part.span === span;
    const given = (round?: Round, earlier?: Expression): Expression => {
      const ofRound = resultMeanings((round && rounds.get(round)) ?? new Map());
      const meanings: Meanings = (part) => {
        if (isEntered(part)) return literal(round !== undefined);
        const first = beforeLoop(part);
        return first
          ? (earlier ?? this.expression(first))
          : ((round && inRound(round, part)) ?? ofRound(part) ?? this.meanings(part));
      };
      return simplify(toExpression(test, meanings));
    };
    // A round whose outcome depends on the earlier ones leaves the variable alone.
    const idle = [...rounds.keys()].find(
      (round) => truthOf(given(round, flatDerived())) === undefined,
    );
    const atFirst = truthOf(given()) ?? truthOf(given(idle));
    if (atFirst === undefined) return flatDerived(this.expression(test));
    // A call may end the loop before the one that changes the variable, or come after it and undo the change.
    const neutral = [...rounds.keys()].filter((round) => truthOf(given(round)) === atFirst);
    const resets = neutral.filter((round) => truthOf(given(round, flatDerived())) === atFirst);
    const lasts = (round: Round): Expression => {
      const rivals = neutral.filter(
        (other) => finals?.has(other) === true || (resets.includes(other) && !finals?.has(round)),
      );
      return rivals.length === 0
        ? literal(true)
        : anyOf([not(anyOf(rivals.map(({ isPending }) => isPending))), flatDerived()]);
    };
    const changes = [...rounds.keys()].map((round) =>
      allOf([round.isPending, atFirst ? not(given(round)) : given(round), lasts(round)]),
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
