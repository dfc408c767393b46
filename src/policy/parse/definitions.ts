import { APPROVED, type Fact } from '../../model/contract.js';
import { derived, literal, partsOf, rewrite, type Expression } from '../../model/expression.js';
import type { Span } from '../../model/span.js';
import { didYouMean } from '../../source/suggest.js';
import { valueAt } from '../evaluate.js';
import type { Problems } from './problems.js';

/** Definitions that use each other can double in size at each level. */
const MAX_PARTS = 5_000;

interface Definition {
  readonly parameters: readonly string[];
  readonly span: Span;
  readonly body: Expression;
}

/** The policy's `facts`. Each use of one is replaced by its definition. */
export class Definitions {
  private readonly written = new Map<string, Definition>();
  private readonly expanded = new Map<string, Expression>();
  private readonly open = new Set<string>();

  constructor(private readonly problems: Problems) {}

  get names(): string[] {
    return [...this.written.keys()];
  }

  define({ name, keys, span }: Fact, body: Expression): void {
    const parameters = keys.flatMap((key) =>
      key.kind === 'reference' && key.root === 'args' && key.path.length === 1 ? key.path : [],
    );
    if (new Set(parameters).size < keys.length) {
      const hint = 'as in owned(order_id)';
      this.problems.add(span, `The keys of "${name}" must be different plain names, ${hint}.`);
    }
    if (this.written.has(name)) this.problems.add(span, `The fact "${name}" is defined twice.`);
    else if (name === APPROVED)
      this.problems.add(span, `"${name}" is built in, and cannot be defined.`);
    else this.written.set(name, { parameters, span, body });
    this.checkKeys(name, parameters, body, span);
  }

  /** What a defined fact means with these keys. Nothing for any other fact. */
  of({ name, keys }: Pick<Fact, 'name' | 'keys'>, span: Span): Expression | undefined {
    const definition = this.written.get(name);
    if (!definition) return undefined;
    const { parameters } = definition;
    if (keys.length !== parameters.length) {
      const form = parameters.length > 0 ? `${name}(${parameters.join(', ')})` : name;
      const count = keys.length === 1 ? '1 key' : `${String(keys.length)} keys`;
      this.problems.add(span, `"${name}" is given ${count}, but is defined as ${form}.`);
      return derived();
    }
    return rewrite(this.bodyOf(name, definition), (part) => {
      if (part.kind !== 'reference' || part.root !== 'args') return undefined;
      const [first = '', ...rest] = part.path;
      const key = keys[parameters.indexOf(first)];
      if (key?.kind === 'reference') return { ...key, path: [...key.path, ...rest] };
      return key?.kind === 'literal' ? literal(valueAt(key.value, rest)) : key;
    });
  }

  expand(expression: Expression, span: Span): Expression {
    if (this.written.size === 0) return expression;
    return rewrite(expression, (part) => (part.kind === 'fact' ? this.of(part, span) : undefined));
  }

  /** Finds the faults of definitions that nothing uses, too. */
  checkAll(): void {
    for (const [name, definition] of this.written) this.bodyOf(name, definition);
  }

  refuse({ name, span }: Pick<Fact, 'name' | 'span'>, use: string): void {
    if (this.written.has(name))
      this.problems.add(span, `"${name}" is defined under "facts", so it cannot be ${use}.`);
  }

  private bodyOf(name: string, { body, span }: Definition): Expression {
    const known = this.expanded.get(name);
    if (known) return known;
    if (this.open.has(name)) return this.fail(name, span, 'is defined in terms of itself');
    this.open.add(name);
    const whole = this.expand(body, span);
    this.open.delete(name);
    if (partsOf(whole).length > MAX_PARTS)
      return this.fail(name, span, 'is too long, with the facts that it uses written out');
    this.expanded.set(name, whole);
    return whole;
  }

  private fail(name: string, span: Span, problem: string): Expression {
    this.problems.add(span, `The fact "${name}" ${problem}.`);
    this.expanded.set(name, derived());
    return derived();
  }

  /** A bare name that is no parameter would read whichever argument has that name. Only `$args.x` has a place. */
  private checkKeys(name: string, parameters: string[], body: Expression, span: Span): void {
    for (const part of partsOf(body)) {
      if (part.kind !== 'reference' || part.span) continue;
      const [used = ''] = part.path;
      if (parameters.includes(used)) continue;
      const hint =
        didYouMean(used, parameters) || ` Write ${name}(${[...parameters, used].join(', ')}).`;
      this.problems.add(span, `"${name}" has no parameter "${used}".${hint}`);
    }
  }
}
