import type { Fact } from '../../model/contract.js';
import {
  derived,
  EACH,
  literal,
  partsOf,
  referencesIn,
  type Expression,
  type Reference,
} from '../../model/expression.js';
import type { Located, Span } from '../../model/span.js';
import { plainText, type Text } from '../../model/text.js';
import type { Data } from '../../source/data.js';
import { didYouMean, nearestName } from '../../source/suggest.js';
import { sliceText } from '../../source/text.js';
import { listsIn } from '../items.js';
import { Definitions } from './definitions.js';
import type { Named } from './field.js';
import type { Problems } from './problems.js';
import { parseExpression, referencesInProse, ROOTS, SyntaxProblem } from './syntax.js';

/** Where an expression stands, which decides what it may read. */
export type Site = 'before-call' | 'after-call' | 'node' | 'where' | 'definition';

const UNAVAILABLE: Record<Site, Partial<Record<Reference['root'], string>>> = {
  'before-call': { result: 'There is no $result before the call.' },
  where: { result: 'There is no $result before the call.' },
  definition: { result: 'A defined fact is judged before the call, so it has no $result.' },
  'after-call': {},
  node: {
    args: 'A node has no $args. Read $input, $state or the result of a node.',
    result: 'In a workflow, name the node whose result you mean, as in $check.received.',
  },
};

const ONLY_IN_KEYS =
  "[*] is allowed only in a fact's key, and for the same list in that fact's when and value. To test a list, write list.includes(x).";

const FACT_NAME = /^[\p{L}_][\p{L}\p{N}_.:-]*/u;

/** Reads the conditions, values and facts of one policy. A faulty one is reported, and stands as a placeholder. */
export class ExpressionReader {
  private readonly bareNames: Located<string>[] = [];
  readonly definitions: Definitions;

  constructor(
    readonly problems: Problems,
    private readonly nodeIds: ReadonlySet<string>,
  ) {
    this.definitions = new Definitions(problems);
  }

  /** Call it before anything else is read. */
  define(facts: readonly Named<string>[]): void {
    for (const { name, span, field } of facts) {
      const fact = this.factFrom(plainText(name, span), span, 'definition');
      const parameters = fact.keys.flatMap(referencesIn).flatMap(({ path }) => path);
      const text = field.data.text() ?? plainText('', span);
      const body = this.parse(text, 'definition', 'definition', parameters);
      this.checkItems(body, text.span);
      this.definitions.define(fact, body);
    }
    this.definitions.checkAll();
  }

  /** `about` is the fact that it belongs to, whose lists it may go through. */
  condition(data: Data, site: Site, about?: Fact): Expression {
    const text = data.text();
    const read = text ? this.parse(text, site, 'condition') : literal(data.json());
    this.checkItems(read, data.span, about);
    return this.definitions.expand(read, data.span);
  }

  /** An argument or assigned value. Text is a literal unless it holds a reference. */
  value(data: Data, site: Site, about?: Fact): Expression {
    const read = this.valueFrom(data, site);
    if (read.kind !== 'derived') this.checkItems(read, data.span, about);
    return this.definitions.expand(read, data.span);
  }

  private valueFrom(data: Data, site: Site): Expression {
    if (data.kind !== 'scalar') return this.structure(data, site);
    const text = data.string?.includes('$') ? data.text() : undefined;
    if (!text) return literal(data.scalar);
    if (/^[!(\s-]*\$[\p{L}_]|^'\$[^']*'$/u.test(text.value)) return this.parse(text, site, 'value');
    const from = referencesInProse(text).filter(({ root, path: [id = ''] }) =>
      root === 'node' ? this.nodeIds.has(id) : true,
    );
    if (from.length === 0) return literal(text.value);
    return this.checked(parseIfValid(text) ?? { kind: 'derived', from }, site, data.span);
  }

  fact(data: Data, site: Site): Fact {
    return this.factFrom(data.text(), data.span, site);
  }

  private factFrom(text: Text | undefined, span: Span, site: Site): Fact {
    const name = FACT_NAME.exec(text?.value ?? '')?.[0] ?? '';
    const fact = { name, keys: [], span };
    if (name !== '' && /^(\(\s*\))?$/.test(text?.value.slice(name.length) ?? '')) return fact;
    if (text && name !== '' && /^\s*\([^]*\)\s*$/.test(text.value.slice(name.length))) {
      // The name may hold characters that an expression cannot, so one letter stands for it.
      const rest = sliceText(text, name.length - 1);
      const call = this.parse({ ...rest, value: `f${rest.value.slice(1)}` }, site, 'fact');
      if (call.kind === 'derived') return fact;
      if (call.kind === 'fact' && call.keys.every(isKey)) return { ...fact, keys: call.keys };
    }
    this.problems.add(
      span,
      `"${text?.value ?? ''}" is not a fact. Write name or name(key, ...), where a key is a parameter, $result.x, $state.x or $session.x.`,
    );
    return fact;
  }

  /** A bare word in a condition reads a fact's value. If there is no such fact, it is a slip. */
  checkBareNames(facts: ReadonlySet<string>): void {
    for (const { value: name, span } of this.bareNames) {
      if (facts.has(name)) continue;
      const hint =
        didYouMean(name, facts) || ` Write $args.${name} for an argument, or '${name}' for text.`;
      this.problems.add(span, `Nothing establishes a fact "${name}".${hint}`);
    }
  }

  private structure(data: Data, site: Site): Expression {
    const children = [...data.items, ...data.entries.map(({ value }) => value)];
    const from = children
      .map((child) => this.valueFrom(child, site))
      .filter(({ kind }) => kind !== 'literal');
    return from.length === 0 ? literal(data.json()) : { kind: 'derived', from };
  }

  private parse(text: Text, site: Site, what: string, parameters?: string[]): Expression {
    try {
      return this.checked(parseExpression(text, parameters), site, text.span);
    } catch (error) {
      if (!(error instanceof SyntaxProblem)) throw error;
      this.problems.add(text.span, `This ${what} cannot be read: ${error.message}.`);
      return derived();
    }
  }

  private checked(expression: Expression, site: Site, span: Span): Expression {
    for (const part of partsOf(expression)) {
      if (part.kind === 'fact' && part.keys.length === 0) {
        this.bareNames.push({ value: part.name, span });
      } else if (part.kind === 'record') {
        if (site !== 'where' && site !== 'definition')
          this.problems.add(span, '$record is allowed only under "facts" and in "where".');
        if (part.path.includes(EACH)) this.problems.add(span, ONLY_IN_KEYS);
      } else if (part.kind === 'reference') {
        const problem = this.problemWith(part, site);
        if (problem) this.problems.add(part.span ?? span, problem);
      }
    }
    return expression;
  }

  private checkItems(expression: Expression, span: Span, about?: Fact): void {
    const allowed = about?.keys.flatMap(listsIn) ?? [];
    if (listsIn(expression).some((list) => !allowed.includes(list)))
      this.problems.add(span, ONLY_IN_KEYS);
  }

  private problemWith({ root, path: [id = ''] }: Reference, site: Site): string | undefined {
    // In a workflow, a reference to no node is a finding. In a contract, the node may be a loaded workflow's.
    if (root !== 'node' || site === 'node' || this.nodeIds.has(id)) return UNAVAILABLE[site][root];
    if (id === 'record') return '$record takes a key, as in $record(order_id).';
    const meant = nearestName(id, ROOTS);
    return meant && `There is no $${id}. Did you mean "$${meant}"?`;
  }
}

function isKey({ kind }: Expression): boolean {
  return kind === 'reference' || kind === 'literal';
}

/** Prose is not an expression, even where its words would parse as the values of facts. */
function parseIfValid(text: Text): Expression | undefined {
  try {
    const expression = parseExpression(text);
    const hasBareWord = partsOf(expression).some((p) => p.kind === 'fact' && p.keys.length === 0);
    return hasBareWord ? undefined : expression;
  } catch (error) {
    if (error instanceof SyntaxProblem) return undefined;
    throw error;
  }
}
