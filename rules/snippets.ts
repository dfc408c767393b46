// Code that a help line shows, in the language of the finding.
import { languageOf, type Language } from '../src/model/language.js';
import type { Agent } from '../src/model/agent.js';
import { partsOf, type Binary, type Expression } from '../src/model/expression.js';
import { isJsonArray, type Json } from '../src/model/json.js';
import { printExpression } from '../src/model/print-expression.js';
import type { Binding } from '../src/model/tool.js';
import type { Workflow } from '../src/model/workflow.js';
import { joinWords } from '../src/util/words.js';

const KEYWORD =
  /^(?:and|as|assert|async|await|break|case|catch|class|const|continue|def|default|del|delete|do|else|enum|except|export|finally|for|from|function|global|if|import|in|is|let|new|not|or|pass|private|protected|public|raise|return|static|switch|this|throw|try|var|void|while|with|yield)$/;

/** The language of a tool's own code, if it has any. */
export function languageOfTool({ tool }: Binding): Language | undefined {
  return tool.origin === 'code' || tool.origin === 'server'
    ? languageOf(tool.span.file)
    : undefined;
}

/** The runtime guard is a JavaScript library. */
export function canUseGuard(place: {
  readonly binding?: Binding;
  readonly agent?: Agent;
  readonly workflow?: Workflow;
}): boolean {
  const spans = [place.agent?.span, place.workflow?.span, place.binding?.tool.span];
  return spans.map((span) => span && languageOf(span.file)).find(Boolean) !== 'python';
}

/** A name of the policy's as a variable's. */
export function identifier(name: string): string {
  const plain = name.replace(/[^\p{L}\p{N}_]/gu, '_').replace(/^(?=\p{N})/u, '_');
  return KEYWORD.test(plain) ? `${plain}_` : plain;
}

/** The statement that ends a call when a test is true. */
export function refusal(test: string, language: Language): string {
  return language === 'python'
    ? `if ${test}: raise ValueError("Not allowed.")`
    : `if (${test}) throw new Error('Not allowed.');`;
}

/** The test that makes a condition of the policy hold, if the tool has code and code can make it. */
export function testToAdd(condition: Expression, binding: Binding): string | undefined {
  const language = languageOfTool(binding);
  const parts = partsOf(condition);
  const isWritable = (part: Expression): boolean =>
    part.kind === 'reference'
      ? part.root === 'args' || part.root === 'session'
      : ['literal', 'not', 'binary', 'record'].includes(part.kind);
  if (!language || !parts.every(isWritable)) return undefined;
  const keys = [
    ...new Set(parts.flatMap((part) => (part.kind === 'record' ? printExpression(part.key) : []))),
  ];
  const recordOf = (key: string): string =>
    keys.length > 1 ? `record${String(keys.indexOf(key) + 1)}` : 'record';
  const test = new Writer(language, recordOf).write({ kind: 'not', operand: condition });
  const legend = [
    ...keys.map((key) => `\`${recordOf(key)}\` is fetched by ${key.replace('$args.', '')}`),
    ...(parts.some((part) => part.kind === 'reference' && part.root === 'session')
      ? ['`session` is what the application, not the model, gives the run']
      : []),
  ];
  const where = legend.length > 0 ? `, where ${joinWords(legend, 'and')}` : '';
  return `before ${binding.name} acts, add \`${refusal(test, language)}\`${where}`;
}

class Writer {
  private readonly isPython: boolean;

  constructor(
    language: Language,
    private readonly recordOf: (key: string) => string,
  ) {
    this.isPython = language === 'python';
  }

  write(part: Expression): string {
    switch (part.kind) {
      case 'literal':
        return this.value(part.value);
      case 'reference':
        return part.root === 'args'
          ? this.path(identifier(part.path[0] ?? 'args'), part.path.slice(1))
          : this.path(part.root, part.path);
      case 'record':
        return this.path(this.recordOf(printExpression(part.key)), part.path);
      case 'not':
        return `${this.isPython ? 'not ' : '!'}${this.operand(part.operand)}`;
      case 'binary':
        return this.binary(part);
      default:
        return printExpression(part);
    }
  }

  private operand(part: Expression): string {
    return part.kind === 'binary' || part.kind === 'not'
      ? `(${this.write(part)})`
      : this.write(part);
  }

  private binary({ left, operator, right }: Binary): string {
    const isLogical = operator === '&&' || operator === '||';
    const side = (part: Expression): string =>
      isLogical && (part.kind !== 'binary' || part.operator !== '||')
        ? this.write(part)
        : this.operand(part);
    const [a, b] = [side(left), side(right)];
    const isNull = [left, right].some(
      (part) => part.kind === 'literal' && (part.value ?? null) === null,
    );
    switch (operator) {
      case 'includes':
        return this.isPython ? `${b} in ${a}` : `${a}.includes(${b})`;
      case 'startsWith':
        return `${a}.${this.isPython ? 'startswith' : operator}(${b})`;
      case '&&':
      case '||':
        return `${a} ${this.isPython ? { '&&': 'and', '||': 'or' }[operator] : operator} ${b}`;
      case '==':
      case '!=':
        if (this.isPython && isNull) return `${a} ${operator === '==' ? 'is' : 'is not'} ${b}`;
        return `${a} ${operator}${this.isPython || isNull ? '' : '='} ${b}`;
      default:
        return `${a} ${operator} ${b}`;
    }
  }

  private path(root: string, path: readonly string[]): string {
    return path.reduce((owner, step) => {
      if (step === 'length' && this.isPython) return `len(${owner})`;
      if (/^\d+$/.test(step)) return `${owner}[${step}]`;
      return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(step)
        ? `${owner}.${step}`
        : `${owner}[${JSON.stringify(step)}]`;
    }, root);
  }

  private value(value: Json | undefined): string {
    if (isJsonArray(value)) return `[${value.map((item) => this.value(item)).join(', ')}]`;
    if (!this.isPython) return JSON.stringify(value ?? null);
    if (typeof value === 'boolean') return value ? 'True' : 'False';
    return (value ?? null) === null ? 'None' : JSON.stringify(value);
  }
}
