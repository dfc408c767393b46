import { partsOf, type Expression, type Pending, type Reference } from '../../model/expression.js';
import type { Arguments } from '../../model/workflow.js';
import { valueAt } from '../../policy/evaluate.js';
import {
  constant,
  factValue,
  fieldOf,
  negation,
  operation,
  RECORD,
  type Holder,
  type Term,
  type Variable,
} from '../logic/terms.js';
import type { SystemBuilder } from './builder.js';
import type { Step } from './graph.js';

/** What `$input`, `$<node>` and the pending calls stand for in one copy of a workflow. */
export interface Names {
  readonly input: Holder;
  readonly node: (id: string) => Holder;
  /** The tools that its `propose` nodes offer. */
  readonly offered: readonly string[];
}

/** What `$args` and `$result` stand for in one call. */
interface CallNames {
  readonly argument: (path: readonly string[]) => Term;
  readonly result: Holder;
  /** What a node gives it. */
  readonly given?: Arguments;
}

/** Turns the expressions of one step into terms. */
export class Binder {
  private unread?: { readonly holder: Holder; readonly terms: Map<Expression, Term> };

  constructor(
    private readonly builder: SystemBuilder,
    private readonly names: Names,
    private readonly call?: CallNames,
  ) {}

  readonly bind = (expression: Expression): Term => {
    switch (expression.kind) {
      case 'literal':
        return constant(expression.value);
      case 'reference':
        return this.resolve(expression);
      case 'not':
        return negation(this.bind(expression.operand));
      case 'binary':
        return operation(
          this.bind(expression.left),
          expression.operator,
          this.bind(expression.right),
        );
      case 'fact':
        return factValue(expression.name, expression.keys.map(this.bind));
      case 'record':
        return (
          fieldOf(this.bindKey(expression.key), [RECORD, ...expression.path]) ??
          this.arbitrary(expression)
        );
      case 'pending':
        return this.testPending(expression);
      default:
        return this.arbitrary(expression);
    }
  };

  /** Gives new values to the parts that are not followed. It goes before the step that uses the terms. */
  prelude(): Step[] {
    return this.unread ? [{ kind: 'write', writes: [{ target: this.unread.holder.at([]) }] }] : [];
  }

  /** The variables whose labels an expression carries. */
  inputsOf(expression: Expression): Variable[] {
    return partsOf(expression).flatMap((part) => {
      if (part.kind === 'chosen') return [this.builder.history];
      return part.kind === 'reference' ? this.resolve(part).variables : [];
    });
  }

  private resolve({ root, path }: Reference): Term {
    switch (root) {
      case 'args':
        return this.call?.argument(path) ?? constant(undefined);
      case 'result':
        return this.call?.result.at(path) ?? constant(undefined);
      case 'node':
        return this.names.node(path[0] ?? '').at(path.slice(1));
      case 'input':
        return this.names.input.at(path);
      default:
        return this.builder[root].at(path);
    }
  }

  /** A literal's record is named outright, since nothing copies it to the argument. */
  private bindKey(key: Expression): Term {
    const [name = '', ...rest] = key.kind === 'reference' && key.root === 'args' ? key.path : [];
    const given = this.call?.given?.[name]?.value;
    return given?.kind === 'literal' ? constant(valueAt(given.value, rest)) : this.bind(key);
  }

  private arbitrary(expression: Expression): Term {
    this.unread ??= { holder: this.builder.holder(), terms: new Map() };
    const { holder, terms } = this.unread;
    const term = terms.get(expression) ?? holder.at([String(terms.size)]);
    terms.set(expression, term);
    return term;
  }

  // A batch is the name of its first call, and for each tool whether a later call is to it.
  private testPending({ which, tools }: Pending): Term {
    const { pending } = this.builder;
    const first = pending.at(['first']);
    const some = operation(first, '!=', constant(undefined));
    if (tools === undefined) return some;
    const either = (terms: Term[]): Term =>
      terms.reduce((a, b) => operation(a, '||', b), constant(false));
    const leads = (names: readonly string[]): Term =>
      either(names.map((name) => operation(first, '==', constant(name))));
    const includes = (names: readonly string[]): Term => {
      const follows = either(
        names.map((name) => operation(pending.at(['later', name]), '==', constant(true))),
      );
      return operation(leads(names), '||', operation(some, '&&', follows));
    };
    const { offered } = this.names;
    if (which === 'all') return negation(includes(offered.filter((name) => !tools.includes(name))));
    const possible = tools.filter((name) => offered.includes(name));
    return which === 'first' ? leads(possible) : includes(possible);
  }
}
