import type { Directive, ProseDemand } from '../../model/directive.js';
import type { Invariant } from '../../model/invariant.js';
import type { Model } from '../../model/model.js';
import type { Files } from '../../source/files.js';
import { shortened } from '../printable.js';
import { placeOf } from '../wording.js';
import { entriesOf, type Asked, type Entry } from './entries.js';
import type { Offer } from './offers.js';
import { comment, conditionScalar, indented, LITERAL_NAME, scalar, section } from './yaml.js';

/** An agent that no loader finds, made of files that lie side by side. */
export interface JoinedAgent {
  readonly name: string;
  readonly prompt: string;
  readonly toolFiles: readonly string[];
}

const QUOTE_LENGTH = 200;
const HEADER = `# A starter policy, from what was inferred. Correct it, then run \`antecede check\`.
#
# \`requires\` states an obligation and enforces nothing. Once the runtime does enforce one,
# say how on that tool: \`needsApproval: true\`, \`gatedOn: [fact]\` or \`checks: [fact]\`.
version: 1`;

/** A commented policy that declares the effects and obligations that were inferred. */
export function renderStarterPolicy(
  model: Model,
  files: Files,
  agents: readonly JoinedAgent[],
  offers: readonly Offer[] = [],
): string {
  const asked = firstAskings(model);
  const quote = ({ sentence, span }: Directive): string =>
    comment(
      `"${shortened(sentence.replace(/\s+/g, ' '), QUOTE_LENGTH)}" (${placeOf(files.locate(span))})`,
    );
  const invariants = new Map(
    asked.flatMap(({ invariant, binding, directive }) =>
      invariant && LITERAL_NAME.test(binding.name)
        ? [[invariant.name, [quote(directive), invariantLine(invariant, binding.name)]] as const]
        : [],
    ),
  );
  const sections = [
    [HEADER],
    section('agents', agents.flatMap(agentLines)),
    section('facts', factLines(offers)),
    section(
      'tools',
      [...entriesOf(model, asked, offers, quote)].flatMap(([key, entry]) => entryLines(key, entry)),
    ),
    section('invariants', [...invariants.values()].flat()),
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

/** Each obligation from prose, with the first sentence that asks for it. */
function firstAskings({ directives }: Model): Asked[] {
  const first = new Map<ProseDemand, Asked>();
  for (const directive of directives)
    for (const demand of directive.demands)
      if (!first.has(demand)) first.set(demand, { ...demand, directive });
  return [...first.values()];
}

function factLines(offers: readonly Offer[]): string[] {
  const lines = offers.map(({ fact, definition }) => `${fact}: ${conditionScalar(definition)}`);
  const heading = comment(
    'The code tests these today. Required below, they fail the check once it stops.',
  );
  return lines.length > 0 ? [heading, ...new Set(lines)] : [];
}

function entryLines(key: string, entry: Entry): string[] {
  const { effect, requires, keepsApproval, establishes, remarks } = entry;
  const body = [
    ...effect,
    ...section('requires', [...requires.values()].flat()),
    ...(keepsApproval
      ? [`keepApproval: true ${comment('what it requires is no substitute for asking a person')}`]
      : []),
    ...section('establishes', [...establishes.values()].flat()),
    ...[...remarks].flatMap((remark) => remark.split('\n')),
  ];
  const empty = body.every((line) => line.startsWith('#'));
  return [`${scalar(key)}:${empty ? ' {}' : ''}`, ...indented(body)];
}

function agentLines({ name, prompt, toolFiles }: JoinedAgent): string[] {
  const tools = toolFiles.map((file) => `{ file: ${scalar(file)} }`);
  return [
    comment('These files lie together, so they are taken for one agent.'),
    ...section(scalar(name), [
      `prompt: { file: ${scalar(prompt)} }`,
      `tools: [${tools.join(', ')}]`,
    ]),
  ];
}

function invariantLine(invariant: Invariant, tool: string): string {
  const form =
    invariant.form === 'count'
      ? `call: ${scalar(tool)}, atMost: ${String(invariant.atMost)}`
      : `never: ${scalar(tool)}`;
  const per = invariant.per === undefined ? '' : `, per: ${scalar(invariant.per)}`;
  return `- { name: ${scalar(invariant.name)}, ${form}${per} }`;
}
